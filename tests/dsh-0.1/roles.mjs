// The roles under test: the shipped ones, a few chosen ones, and a seeded sample.
import { LINES, readShipped, seeded, writeRole } from '../support/roles.mjs'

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

function generate() {
  const { random, pick, several } = seeded()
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

const written = [...CHOSEN, ...generate()]
export const ROLES = [...readShipped(), ...written]

/** Runs `rolec compile --emit presets` on all of `ROLES`, and returns the folder that it wrote. */
export function emitPresets(home, parent, ...flags) {
  const folder = home.path('roles')
  for (const role of written) writeRole(home, folder, role)
  const out = home.path('out')
  home.rolec('compile', folder, '--shipped', '--emit', 'presets', '--preset', parent, ...flags, '--out', out)
  return out
}
