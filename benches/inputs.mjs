// Seeded role files of real size: about 300 bytes of frontmatter and 6 KB of body.

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const WORDS = `read the change before you judge it and name each file that a caller depends on report only what
  evidence shows when tests fail find first cause then propose smallest repair keep notes short cite lines`.split(/\s+/)
const CARD_TOOLS = ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'Bash', 'WebFetch', 'WebSearch']
const ZETA_TOOLS = [
  'read',
  'grep',
  'glob',
  'edit',
  'write',
  'skill',
  'web_fetch',
  'web_search',
  'todo_write',
  'delegate',
]

let state = 1

/** @type {(bound: number) => number} */
const below = (bound) => {
  state = (state * 48271) % 2147483647
  return state % bound
}

/** @type {(count: number) => string} */
const words = (count) => Array.from({ length: count }, () => WORDS[below(WORDS.length)]).join(' ')

/** @type {(tools: string[]) => string} */
const some = (tools) => tools.filter((_, index) => index === 0 || below(2) === 0).join(', ')

/** Real personas have headings, lists, code and some text beyond ASCII. */
function body() {
  const section = () => {
    const items = Array.from({ length: 6 }, () => `- **${words(2)}** — ${words(11)}\n`).join('')
    return `## ${words(3)}\n\n${words(55)}.\n\n${items}\n\`\`\`js\nconst result = { note: "${words(3)}" }\n\`\`\`\n\n`
  }
  return Array.from({ length: 7 }, section).join('')
}

const BODIES = Array.from({ length: 200 }, body)

/** @type {(fields: string) => string} */
const file = (fields) => `---\n${fields}\n---\n\n${BODIES[below(BODIES.length)]}`

/** @type {(name: string, summary?: string) => string} */
export const card = (name, summary = 'Use when') =>
  file(
    `name: ${name}\ndescription: ${summary} ${words(42)}.\ntools: ${some(CARD_TOOLS)}\nmodel: ${below(2) ? 'sonnet' : 'inherit'}`,
  )

/** @type {(id: string) => string} */
export const role = (id) =>
  file(
    `id: ${id}\nwhen: Use when ${words(36)}.\nroute: deepseek-flash\neffort: ${below(2) ? 'high' : 'medium'}\nallow: [${some(ZETA_TOOLS)}]`,
  )

/**
 * @param {string} folder
 * @param {number} count
 * @param {(name: string) => [string, string]} make a file's path and text
 */
export function project(folder, count, make) {
  mkdirSync(join(folder, '.git'), { recursive: true })
  for (let number = 0; number < count; number += 1) {
    const [path, text] = make(`role-${number}`)
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}
