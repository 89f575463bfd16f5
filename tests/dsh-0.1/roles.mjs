// The roles under test: the shipped ones, a few chosen ones, and a seeded sample.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import yaml from 'js-yaml'
import { REPOSITORY } from './host.mjs'

export const SEED = process.env.ROLEC_TEST_SEED ?? '1'
const GENERATED = 56

/** Names in the 0.1 tool table, grouped by the row that registers them. Not every parent offers each. */
const ROWS = [
  ['read', 'read_image', 'write', 'edit'],
  ['glob', 'grep'],
  ['bash'],
  ['pwsh'],
  ['str_replace_editor'],
  ['job_kill', 'job_list', 'job_output'],
  ['web_search', 'web_fetch'],
  ['skill'],
  ['todo_write'],
  ['ask_user_question'],
  ['create_goal', 'get_goal', 'update_goal'],
  ['exit_plan_mode'],
  ['subagent'],
  ['subagent_fork'],
  ['workflow'],
  ['ralph'],
  ['send_message', 'interrupt_agent'],
  ['list_agents'],
]
const NEVER_OFFERED = ['delegate', 'lsp', 'subagent_codex', 'mcp__tracker__get_issue']

/** Text that a careless YAML writer, or a careless reader of role files, would change. */
const LINES = [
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

const CHOSEN = [
  { id: 'reader', allow: ['read'] },
  { id: 'writer', allow: ['write'] },
  { id: 'spawner', allow: ['read', 'subagent'] },
  {
    id: 'everything',
    allow: ROWS.flat(),
    persona: ['Every awkward line:', ...LINES, 'An open {{ ends it.'].join('\n'),
  },
  { id: 'not-a-boolean', allow: [], persona: 'true' },
  { id: 'not-a-number', delegation: true, persona: '0x1F' },
].map((role) => ({ persona: `You are the ${role.id}.`, ...role }))

/** A linear congruential generator, so that a seed names the same roles everywhere. */
function randomFrom(seed) {
  let state = [...seed].reduce((hash, character) => Math.imul(hash, 31) + character.codePointAt(0), 0)
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}

function generate() {
  const random = randomFrom(SEED)
  const pick = (items) => items[Math.floor(random() * items.length)]
  const several = (items, most) => Array.from({ length: 1 + Math.floor(random() * most) }, () => pick(items))
  const names = (most) => [...new Set(several(ROWS.flat(), most))]
  const shapes = [
    () => ({}),
    () => ({ delegation: true }),
    () => ({ delegation: false }),
    () => ({ allow: [], delegation: random() < 0.5 }),
    ...[1, 3, 6, 12, 40].map((most) => () => ({ allow: names(most) })),
    () => ({ allow: names(8), delegation: true }),
    () => ({ allow: [...names(5), pick(NEVER_OFFERED)] }),
    () => ({ allow: [...new Set(several(ROWS, 4).flat())] }),
    () => ({ allow: [pick(ROWS[0]), pick(['bash', 'str_replace_editor'])] }),
    () => ({ allow: ROWS.flat().filter(() => random() < 0.8) }),
  ]
  return Array.from({ length: GENERATED }, (_, index) => ({
    id: `generated-${index}`,
    ...shapes[index % shapes.length](),
    persona: [`You are generated role ${index}.`, '', ...several(LINES, 7), 'That is all.'].join('\n'),
  }))
}

function readShipped() {
  const folder = join(REPOSITORY, 'roles')
  return readdirSync(folder)
    .filter((file) => file.endsWith('.md') && file !== 'README.md')
    .map((file) => {
      const [, fields, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync(join(folder, file), 'utf8'))
      return { ...yaml.load(fields), persona: body.trim() }
    })
}

const written = [...CHOSEN, ...generate()]
export const ROLES = [...readShipped(), ...written]

/** Runs `rolec compile --emit presets` on all of `ROLES`, and returns the folder that it wrote. */
export function emitPresets(home, parent, ...flags) {
  const folder = home.path('roles')
  for (const { persona, ...fields } of written) {
    const frontmatter = yaml.dump({ ...fields, when: 'A role made for the real-host test.' }, { flowLevel: 1 })
    home.write(join(folder, `${fields.id}.md`), `---\n${frontmatter}---\n\n${persona}\n`)
  }
  const out = home.path('out')
  rolec(home, 'compile', folder, '--shipped', '--emit', 'presets', '--preset', parent, ...flags, '--out', out)
  return out
}

export function rolec(home, ...args) {
  if (process.env.ROLEC === undefined) throw new Error('ROLEC is not set; use tests/real-host/run')
  return home.run(process.env.ROLEC, ...args)
}
