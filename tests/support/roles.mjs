// What the tests on real hosts make their roles from.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { REPOSITORY } from './home.mjs'

export const SEED = process.env.ROLEC_TEST_SEED ?? '1'

/** Text that a careless YAML writer, or a careless reader of role files, would change. */
export const LINES = [
  `Say "yes", 'no' or ''maybe'', and leave this " open.`,
  'C:\\new\\table, \\u0041, \\x41, \\" and a last \\',
  'Zoë, Ελληνικά, 中文, עברית, 🦀, 👩‍🔬 and e\u0301.',
  'Breaks\u0085that\u2028YAML 1.1\u2029knows.',
  'Unprintable\u007f\u009f\u001b[0m\ufeff\uffff marks and a\u00a0fixed space.',
  'key: value # not a comment',
  '- id: persona\n  name: other\n  config: {text: replaced}',
  '---',
  '...',
  '!!js process.exit(1)',
  '&anchor *alias <<: | >- %TAG @ `',
  '\tA tab first, blanks last.  ',
  '      Deeply indented.',
  '\n\n',
  'You run on {{model}}.',
  `{"json": {"nested": true}}, { {spaced}}, $& and $1.`,
  'A line long enough to tempt a writer to fold it.  '.repeat(8),
]

/** A linear congruential generator, so that a seed names the same roles everywhere. */
export function seeded() {
  let state = [...SEED].reduce((hash, character) => Math.imul(hash, 31) + character.codePointAt(0), 0)
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
  const pick = (items) => items[Math.floor(random() * items.length)]
  const several = (items, most) => Array.from({ length: 1 + Math.floor(random() * most) }, () => pick(items))
  return { random, pick, several }
}

export function readShipped() {
  const folder = join(REPOSITORY, 'roles')
  return readdirSync(folder)
    .filter((file) => file.endsWith('.md') && file !== 'README.md')
    .map((file) => {
      const [, fields, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync(join(folder, file), 'utf8'))
      return { ...parse(fields), persona: body.trim() }
    })
}

export function writeRole(home, folder, { id, persona = `You are the ${id}.`, ...fields }) {
  const entries = Object.entries({ id, when: 'A role made for a test.', ...fields })
  const frontmatter = entries.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join('')
  return home.write(join(folder, `${id}.md`), `---\n${frontmatter}---\n\n${persona}\n`)
}
