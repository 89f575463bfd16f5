// The least that a host does with a role folder: read each file and parse its frontmatter.

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'

const folder = process.argv[2] ?? 'roles'
const roles = readdirSync(folder).map((name) => {
  const text = readFileSync(join(folder, name), 'utf8')
  return parse(text.slice('---\n'.length, text.indexOf('\n---\n')))
})
console.log(roles.length)
