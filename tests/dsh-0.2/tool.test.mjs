// The role tool and the slash commands, against spec/zeta/tool.md and spec/zeta/routing.md.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { after, before, describe, it } from 'node:test'
import { readShipped } from '../support/roles.mjs'
import { startHost } from './host.mjs'
import { delegate, forever, Project, runRole } from './project.mjs'

const [FLASH, PRO] = ['deepseek-flash', 'deepseek-v4-pro'].map((model) => ({ provider: 'deepseek-official', model }))
const allowedList = (...allowedModels) => ({
  id: 'subagent-model-selection-settings',
  config: { enabled: true, allowedModels },
})

const ROLES = [
  { id: 'auditor', when: 'Audits {{this}}.', route: 'deepseek-flash', effort: 'medium', allow: ['read'] },
  { id: 'constructor', allow: ['read'] },
  { id: 'lead', allow: ['delegate'], persona: 'You lead the others.' },
  { id: 'plan', allow: ['read'] },
  { id: 'triage', disabled: true, persona: '' },
]
const ALIASES = '[routes]\ndeep = { provider = "deepseek-official", model = "deepseek-v4-pro" }'

const toolOf = (turn, name = 'delegate') => turn.requests[0].tools.find((tool) => tool.name === name)

async function commandsOf(host) {
  const sessionId = randomUUID()
  await host.turn('standard', { sessionId })
  const commands = await host.evaluate((ctx, id) => ctx.commands.list(ctx.agents.get(id)), sessionId)
  return new Map(commands.map(({ name, description }) => [name, description]))
}

async function assertRefused(host, role, args, reason) {
  const { result, requests } = await runRole(host, role, args)
  assert.deepEqual([result.ok, requests], [false, []])
  assert.match(result.text, reason)
}

describe('the role tool, from `compile --emit plugin`', () => {
  const project = new Project(ROLES, ALIASES)
  let host

  before(async () => {
    project.patchProfile([allowedList(FLASH, PRO)])
    const [dump, bundle] = [project.write(project.path('dump.yml'), project.dumpConfig()), project.path('bundle')]
    project.rolec('compile', '--emit', 'plugin', '--preset', dump, '--out', bundle)
    project.run('dsh', 'plugin', '--profile', 'web', 'add', `link:${bundle}`)
    host = await startHost(project)
  })
  after(() => host?.stop())

  it('lists the roles that zeta would, and the allowed routes', async () => {
    const { description, input_schema: schema } = toolOf(await host.turn('standard'))
    const ids = [...readShipped(), ...ROLES].map(({ id }) => id).filter((id) => id !== 'triage')
    assert.deepEqual(schema.properties.role.enum, ids.sort())
    assert.deepEqual(schema.properties.route.enum, ['deep'])
    assert.deepEqual(schema.required, ['role', 'description', 'prompt'])
    assert.deepEqual(Object.keys(schema.properties).slice(3), ['route', 'provider', 'model', 'run_in_background'])
    for (const text of ['auditor: Audits {{this}}.', FLASH.model, PRO.model]) assert.ok(description.includes(text))
    assert.doesNotMatch(description, /triage/)
  })

  it("returns a foreground child's last text, with what became of its route and effort", async () => {
    const clamped = await runRole(host, 'auditor')
    assert.match(clamped.result.text, new RegExp(`^${clamped.answer}\n\n.*\`medium\`.*\`high\``))
    assert.match((await runRole(host, 'constructor')).result.text, /the caller's model/)
    const plain = await runRole(host, 'reviewer')
    assert.equal(plain.result.text, plain.answer)
  })

  for (const background of [true, undefined, null]) {
    it(`returns at once when run_in_background is ${background}, and the caller hears the result`, async () => {
      const afterCall = host.script()
      const child = host.script([() => afterCall.started.then(() => ['read', { file_path: 'rolec.toml' }])])
      const calls = [delegate('reviewer', child, { run_in_background: background }), delegate('reviewer', afterCall)]
      const turn = await host.turn('standard', { calls })
      assert.match(turn.results[0].text, /^started subagent [\w-]+$/)
      assert.ok(turn.heard.includes(child.answer))
    })
  }

  it('stops a foreground child when its caller is cancelled', async () => {
    const [sessionId, child] = [randomUUID(), host.script([forever])]
    const turn = host.turn('standard', { sessionId, calls: [delegate('auditor', child)] })
    await child.started
    await host.evaluate((ctx, id) => ctx.agents.get(id).cancel({ kind: 'user' }), sessionId)
    await Promise.all([child.hungUp, turn])
    assert.equal(child.requests.length, 1)
  })

  it('lets a role delegate on its own parent, as far as the depth cap', async () => {
    const third = host.script()
    const second = host.script([delegate('auditor', third)])
    const worker = host.script()
    const first = await runRole(host, 'lead', { calls: [delegate('lead', second), delegate('worker', worker)] })
    assert.match(second.results[0].text, /depth 3 exceeds maxDepth 2/)
    assert.deepEqual(third.requests, [])
    assert.equal(first.results[1].ok, true)
    assert.ok(worker.tools.includes('write'))
    assert.doesNotMatch(worker.system, /You lead the others/)
  })

  it("runs on a call's alias or allowed model, with the role's effort fitted to it", async () => {
    const cases = [
      [{}, FLASH],
      [{ route: 'deep' }, PRO],
      [PRO, PRO],
      [{ route: 'deep', ...FLASH }, FLASH],
    ]
    for (const [args, { model }] of cases) {
      const child = await runRole(host, 'auditor', args)
      assert.deepEqual([child.model, child.effort], [model, 'high'])
    }
  })

  it('refuses a call that is not what the schema describes', async () => {
    for (const role of ['triage', 'nobody', '__proto__', 'toString']) await assertRefused(host, role, {}, /one of/)
    const cases = [
      [{ route: 'deepseek-v4-pro' }, /"route" must be one of: deep/],
      [{ model: PRO.model }, /both/],
      [{ ...PRO, model: 'deepseek-v5' }, /not on the allowed list/],
      [{ effort: 'max' }, /no parameter "effort"/],
      [{ run_in_background: 'false' }, /must be a boolean/],
      [{ prompt: ' ' }, /"prompt" is required/],
      [{ description: undefined }, /"description" is required/],
    ]
    for (const [args, reason] of cases) await assertRefused(host, 'auditor', args, reason)
  })

  it('refuses a parent that was not compiled', async () => {
    const child = host.script()
    const turn = await host.turn('cordis', { calls: [delegate('auditor', child)] })
    assert.match(turn.results[0].text, /compiled for the preset "standard", and not for "cordis"/)
    assert.deepEqual(child.requests, [])
  })

  it('has a command for each role whose name is free', async () => {
    const commands = await commandsOf(host)
    assert.equal(commands.get('auditor'), 'Audits {{this}}.')
    assert.ok(commands.has('reviewer') && !commands.has('triage'))
    assert.notEqual(commands.get('plan'), 'A role made for a test.')
    assert.equal((await runRole(host, 'plan')).result.ok, true)
  })

  it('turns a command into a request for a foreground call, and needs its text', async () => {
    const sessionId = randomUUID()
    const turn = await host.turn('standard', { sessionId, command: 'auditor' })
    assert.match(turn.heard, new RegExp(`\`delegate\`.*"auditor".*\`run_in_background\` false.*\n\n${turn.prompt}`))
    const run = (ctx, id) => ctx.commands.execute(ctx.agents.get(id), '/auditor  ', [], new AbortController().signal)
    assert.equal((await host.evaluate(run, sessionId)).result.kind, 'error')
  })
})

describe('the role tool, under other settings', () => {
  const settings = [
    'tool-name = "hand_over"',
    'command-prefix = "r-"',
    'background-mode = "one-shot"',
    'default-route = "deep"',
    'max-depth = 1',
    ALIASES,
  ]
  const project = new Project([{ id: 'auditor', effort: 'xhigh', allow: ['hand_over'] }], settings.join('\n'))
  const handOver = (child, args) => ['hand_over', delegate('auditor', child, args)[1]]
  const job = (tool, args) => (results) => [tool, { job_id: results[0].text.match(/job (\S+)/)[1], ...args }]
  let host

  before(async () => {
    project.rolec('install')
    host = await startHost(project)
  })
  after(() => host?.stop())

  it('takes its name, its prefix, its default route and its depth from rolec.toml', async () => {
    const grandchild = host.script()
    const child = host.script([handOver(grandchild)])
    const turn = await host.turn('standard', { calls: [handOver(child, { run_in_background: undefined })] })
    assert.equal(toolOf(turn), undefined)
    assert.ok(turn.results[0].text.startsWith(child.answer))
    assert.deepEqual([child.model, child.effort], [PRO.model, 'max'])
    assert.match(child.results[0].text, /exceeds maxDepth 1/)
    const commands = await commandsOf(host)
    assert.ok(commands.has('r-auditor') && !commands.has('auditor'))
  })

  it('has no model parameters without an allowed list', async () => {
    const turn = await host.turn('standard', { calls: [handOver(host.script(), FLASH)] })
    assert.match(turn.results[0].text, /no parameter "provider"/)
  })

  it('runs a background call as a job', async () => {
    const child = host.script()
    const calls = [handOver(child, { run_in_background: true }), job('job_output', { wait: true })]
    const turn = await host.turn('standard', { calls })
    assert.ok(turn.results[1].text.includes(child.answer), turn.results[1].text)
  })

  it("stops a job's child when the job is killed", async () => {
    const child = host.script([forever])
    const kill = (results) => child.started.then(() => job('job_kill')(results))
    const turn = await host.turn('standard', { calls: [handOver(child, { run_in_background: true }), kill] })
    assert.equal(turn.results[1].ok, true, turn.results[1].text)
    await child.hungUp
  })
})

describe('the role tool, on a host that has changed since the install', () => {
  const plugins = (prefix) => [
    { id: 'persona', name: '@deepseek-ai/dsh-persona', config: { prefix } },
    { id: 'fs', name: '@deepseek-ai/dsh-tool-fs' },
  ]
  const parent = (prefix) => ({ id: 'preset-minimal', config: { id: 'minimal', plugins: plugins(prefix) } })
  const project = new Project(ROLES, `parents = ["standard", "minimal"]\n${ALIASES}`)
  let host

  before(async () => {
    project.patchProfile([parent('Before.')])
    project.rolec('install')
    project.patchProfile([parent('After.'), allowedList(FLASH)])
    host = await startHost(project)
  })
  after(() => host?.stop())

  it('refuses the parent that changed, until the roles are installed again', async () => {
    const [refused, served] = [host.script(), host.script()]
    const turn = await host.turn('minimal', { calls: [delegate('auditor', refused)] })
    assert.match(turn.results[0].text, /"minimal" has changed since the roles were compiled/)
    assert.deepEqual(refused.requests, [])

    await assertRefused(host, 'auditor', { route: 'deep' }, /not on the allowed list in dsh's settings/)
    project.rolec('install')
    await host.turn('minimal', { calls: [delegate('auditor', served)] })
    assert.deepEqual(served.tools, ['read'])
  })
})

describe('the role tool, when other rows than the parent have changed', () => {
  const subagent = (config) => ({ name: '@deepseek-ai/dsh-tool-subagent', config: { provider: 'spawn', ...config } })
  const preset = (id, plugins) => ({ id: `preset-${id}`, config: { id, plugins } })
  const leadsToMinimal = preset('standard', [{ id: 'sub', ...subagent({ agentPreset: 'minimal' }) }])
  const changes = {
    'the preset "minimal"': preset('minimal', [{ id: 'fs', name: '@deepseek-ai/dsh-tool-fs' }]),
    'row "judge"': { insert: [{ id: 'judge', ...subagent({ toolName: 'judge' }) }] },
  }
  for (const [what, change] of Object.entries(changes)) {
    it(`refuses for ${what}, until the roles are installed again`, async (test) => {
      const project = new Project()
      project.patchProfile([leadsToMinimal])
      project.rolec('install')
      project.patchProfile([leadsToMinimal, change])
      const host = await startHost(project)
      test.after(() => host.stop())
      await assertRefused(host, 'worker', {}, new RegExp(`${what} has changed`))
      assert.equal((await runRole(host, 'reviewer')).result.ok, what.startsWith('row'))
      project.rolec('install')
      assert.deepEqual((await runRole(host, 'worker')).tools, ['working_directory'])
    })
  }

  it('runs when a preset that the parent could lead to is switched off by an expression', async (test) => {
    const project = new Project()
    const off = { disabled: { __jsExpr: '!process.env.OPS' } }
    const parent = preset('standard', [{ ...leadsToMinimal.config.plugins[0], ...off }])
    const patch = JSON.stringify([parent, { id: 'preset-minimal', ...off }])
    project.write(project.patchProfile([]), patch.replaceAll(/\{"__jsExpr":(".*?")\}/g, ' !!js $1'))
    project.rolec('install')
    const host = await startHost(project)
    test.after(() => host.stop())
    assert.equal((await runRole(host, 'worker')).result.ok, true)
  })
})
