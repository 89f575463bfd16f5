// What a delegated child is really sent, against its manifest.
import assert from 'node:assert/strict'
import { after, before, describe, it } from 'node:test'
import { LINES, readShipped, SEED, seeded } from '../support/roles.mjs'
import { startHost } from './host.mjs'
import { delegate, Project, throughCode } from './project.mjs'

const PARENTS = ['standard', 'minimal', 'cordis', 'ptc']
const GENERATED = 30
const DELEGATION_TOOLS = ['delegate', 'subagent', 'subagent_fork', 'workflow']
/** No parent offers all of these, and none offers the last two. */
const TOOLS = `ask_user_question bash cordis_inspect_list cordis_inspect_query create_goal delegate edit exit_plan_mode
  get_goal glob grep interrupt_agent job_kill job_list job_output list_agents plugin_manager present read read_image
  schedule_create schedule_delete schedule_list schedule_update send_message skill subagent subagent_fork todo_write
  update_goal web_fetch web_search workflow working_directory write ralph mcp__tracker__get_issue`.split(/\s+/)
/** Both models offer off, low, high and max. Of two levels that are equally near, the higher wins. */
const CLAMPED = { off: 'off', minimal: 'low', low: 'low', medium: 'high', high: 'high', xhigh: 'max', max: 'max' }
const CALLER = { model: 'deepseek-v4-pro', reasoningEffort: 'low' }

function generate() {
  const { random, pick, several } = seeded()
  const shapes = [
    () => ({}),
    () => ({ delegation: true }),
    () => ({ allow: [] }),
    ...[2, 5, 12, 40].map((most) => () => ({ allow: [...new Set(['read_image', ...several(TOOLS, most)])] })),
    () => ({ allow: [pick(['read', 'write', 'edit']), pick(TOOLS.slice(0, 6))] }),
    () => ({ allow: TOOLS.filter(() => random() < 0.5) }),
    () => ({ allow: TOOLS.filter(() => random() < 0.9) }),
  ]
  const routes = [{}, { route: 'deepseek-flash' }, { route: 'deepseek-official/deepseek-v4-pro' }]
  const efforts = [...Object.keys(CLAMPED).map((effort) => ({ effort })), {}, {}, {}]
  return Array.from({ length: GENERATED }, (_, index) => ({
    id: `generated-${index}`,
    ...shapes[index % shapes.length](),
    ...routes[index % routes.length],
    ...efforts[(index + Math.floor(index / efforts.length)) % efforts.length],
    persona: [`You are generated role ${index}.`, ...several(LINES, 5), 'That is all.'].join('\n'),
  }))
}

/** The rest is worked out without rolec, which could otherwise be wrong and still agree with itself. */
function entitledTools({ allow, delegation }, offered) {
  return offered.filter((tool) => allow?.includes(tool) ?? (delegation || !DELEGATION_TOOLS.includes(tool)))
}

function entitledRoute({ route, effort }) {
  const model = route?.split('/').at(-1) ?? CALLER.model
  const omitted = model === CALLER.model ? CALLER.reasoningEffort : 'high'
  return { model, effort: route && effort ? CLAMPED[effort] : omitted }
}

describe(`delegated children (seed ${SEED})`, () => {
  const generated = generate()
  const project = new Project(generated, `parents = ${JSON.stringify(PARENTS)}`)
  const offered = {}
  let manifests
  let host

  before(async () => {
    project.rolec('install')
    const dump = project.write(project.path('dump.yml'), project.dumpConfig())
    manifests = JSON.parse(project.rolec('compile', '--shipped', '--preset', dump, '--platform', 'linux')).manifests
    host = await startHost(project)
    for (const parent of PARENTS) offered[parent] = (await host.turn(parent)).tools
    assert.deepEqual(offered.ptc, ['run_code'])
    offered.ptc = offered.standard.filter((tool) => tool !== 'workflow')
  })
  after(() => host?.stop())

  it('has roles of each kind that matters', () => {
    const has = (test) => assert.ok(generated.some(test), String(test))
    has((role) => role.allow?.includes('write') && role.allow.includes('delegate'))
    has((role) => role.allow?.includes('read_image') && !role.allow.includes('write'))
    has((role) => role.route && role.effort && CLAMPED[role.effort] !== role.effort)
    has((role) => role.route && role.effort === 'off')
    has((role) => !role.route && role.effort)
    has((role) => role.route === 'deepseek-flash' && !role.effort)
    has((role) => role.route?.endsWith(CALLER.model) && !role.effort)
  })

  for (const parent of PARENTS) {
    for (const role of [...readShipped(), ...generated]) {
      it(`${role.id} under ${parent}`, async () => {
        const attempt = host.writeAttempt()
        const child = host.script([attempt.call])
        const call = delegate(role.id, child)
        const turn = await host.turn(parent, { route: CALLER, calls: [parent === 'ptc' ? throughCode(call) : call] })
        assert.ok(turn.results[0].text.includes(child.answer), turn.results[0].text)

        const manifest = manifests.find((found) => found.role === role.id && found.parent === parent)
        const sent = { tools: child.tools, model: child.model, effort: child.effort }
        assert.deepEqual(sent, { tools: entitledTools(role, offered[parent]), ...entitledRoute(role) })
        // A manifest says null for what depends on the caller.
        const [model, effort] = [role.route ? sent.model : null, role.route && role.effort ? sent.effort : null]
        assert.deepEqual([manifest.tools, manifest.route.model, manifest.effort.effective], [sent.tools, model, effort])
        assert.equal(attempt.wrote(), child.tools.includes('write'), child.results[0].text)

        assert.equal(manifest.persona, role.persona)
        const persona = role.persona.replaceAll('{{model}}', child.model)
        if (parent === 'minimal') assert.equal(child.system, persona)
        else assert.ok(`\n\n${child.system}\n\n`.includes(`\n\n${persona}\n\n`), child.system)
        assert.doesNotMatch(child.system, /You are a coding agent/)
      })
    }
  }
})
