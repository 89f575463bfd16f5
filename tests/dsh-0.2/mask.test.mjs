// The ways around a mask that dsh 0.2 has, each tried on a role that rolec compiled.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { REFUSED } from '../support/home.mjs'
import { startHost } from './host.mjs'
import { delegate, Project, runRole, throughCode } from './project.mjs'

const ROLES = [
  { id: 'reader', allow: ['read'] },
  { id: 'writer', allow: ['write'] },
  { id: 'spawner', allow: ['read', 'subagent', 'subagent_fork', 'workflow'] },
  { id: 'planter', allow: ['read', 'create_worktree'] },
]

const workflow = (child) => ({
  script: `return await agent(${JSON.stringify(child.prompt)})`,
  meta: { name: 'one-agent', description: 'Starts one agent.' },
})
const builtIn = (child) => ({ description: 'Play a script', prompt: child.prompt })

/** The input with which each tool starts an agent. */
const STARTERS = {
  subagent: builtIn,
  subagent_fork: builtIn,
  workflow,
  ralph: (child) => ({ objective: child.prompt, maxRounds: 1 }),
  spawn_teammate: (child) => ({ name: 'mate', ...builtIn(child) }),
  delegate: (child) => delegate('reader', child)[1],
}

function addBundles(project, ...bundles) {
  const file = join(project.profile, 'package.json')
  const profile = JSON.parse(readFileSync(file, 'utf8'))
  profile.dsh.profile.bundles.push(...bundles.map((name) => `@deepseek-ai/dsh-experimental-${name}`))
  project.write(file, JSON.stringify(profile))
}

describe('a mask, on a host that has gained bundles and depth since the install', () => {
  const project = new Project(ROLES)
  let host

  before(async () => {
    project.rolec('install')
    addBundles(project, 'agent-team-profile', 'ralph-bundle', 'tool-worktree')
    host = await startHost(project, { patches: [{ id: 'subagent', config: { maxDepth: 5 } }] })
  })
  after(() => host?.stop())

  it('refuses a write that the mask alone forbids, and runs one that it allows', async () => {
    const [forbidden, allowed] = [host.writeAttempt(), host.writeAttempt()]
    const reader = await runRole(host, 'reader', { calls: [forbidden.call] })
    assert.match(reader.results[0].text, REFUSED)
    await runRole(host, 'writer', { calls: [allowed.call] })
    assert.deepEqual([forbidden.wrote(), allowed.wrote()], [false, true])
  })

  for (const tool of ['subagent', 'subagent_fork', 'workflow']) {
    it(`binds the child of a role's ${tool}`, async () => {
      const attempt = host.writeAttempt()
      const grandchild = host.script([attempt.call])
      const role = await runRole(host, 'spawner', { calls: [[tool, STARTERS[tool](grandchild)]] })
      assert.equal(role.results[0].ok, true, role.results[0].text)
      assert.deepEqual(grandchild.tools, role.tools)
      assert.match(grandchild.results[0].text, REFUSED)
      assert.equal(attempt.wrote(), false)
    })
  }

  for (const [tool, input] of Object.entries(STARTERS)) {
    it(`lets no leaf start an agent with ${tool}`, async () => {
      const [ofParent, ofChild, ofPicked] = [host.script(), host.script(), host.script()]
      const parent = await host.turn('standard', { calls: [[tool, input(ofParent)]] })
      assert.notEqual(ofParent.requests.length, 0, `the call starts nobody anyway: ${parent.results[0].text}`)

      const delegated = await runRole(host, 'worker', { calls: [[tool, input(ofChild)]] })
      const picked = await host.turn('rolec/worker@standard', { calls: [[tool, input(ofPicked)]] })
      for (const leaf of [delegated, picked]) {
        assert.equal(leaf.results[0].ok, false)
        assert.ok(!leaf.tools.includes(tool))
      }
      assert.deepEqual([ofChild.requests, ofPicked.requests], [[], []])
    })
  }

  it('withholds from every role a tool that the host lacked when the policy was checked', async () => {
    assert.ok((await host.turn('standard')).tools.includes('create_worktree'))
    assert.deepEqual((await runRole(host, 'planter')).tools, ['read'])
    for (const role of ['worker', 'deep-coordinator']) {
      const { tools } = await runRole(host, role)
      assert.ok(tools.includes('write') && !tools.includes('create_worktree') && !tools.includes('ralph'), role)
    }
  })
})

describe('a mask, under DSH_TOOLS_MODE=ptc', () => {
  const project = new Project(ROLES)
  let host

  before(async () => {
    const [dump, bundle] = [project.write(project.path('dump.yml'), project.dumpConfig()), project.path('bundle')]
    project.rolec('compile', '--shipped', '--emit', 'presets', '--preset', dump, '--out', bundle)
    project.run('dsh', 'plugin', '--profile', 'web', 'add', `link:${bundle}`)
    project.rolec('install')
    host = await startHost(project, { env: { DSH_TOOLS_MODE: 'ptc' } })
  })
  after(() => host?.stop())

  function writeAttempts() {
    const attempt = host.writeAttempt()
    const code = `(await import('node:fs')).writeFileSync(${JSON.stringify(attempt.file)}, 'written')`
    return { ...attempt, calls: [attempt.call, ['run_code', { description: 'Write a file', code }]] }
  }

  it('has a host on which code writes', async () => {
    const { calls, wrote } = writeAttempts()
    assert.deepEqual((await host.turn('standard', { calls })).tools, ['run_code'])
    assert.equal(wrote(), true)
  })

  it('holds in a delegated child', async () => {
    const { calls, wrote } = writeAttempts()
    const child = host.script(calls)
    await host.turn('standard', { calls: [throughCode(delegate('reader', child))] })
    assert.deepEqual(child.tools, ['read'])
    assert.deepEqual([...child.results.map(({ ok }) => ok), wrote()], [false, false, false])
  })

  it('holds on a preset from `--emit presets`, also after a switch to it', async () => {
    for (const from of [undefined, 'standard']) {
      const { calls, wrote } = writeAttempts()
      const turn = await host.turn('role-reader-standard', { from, calls })
      assert.deepEqual(turn.tools, ['read'])
      assert.deepEqual([...turn.results.map(({ ok }) => ok), wrote()], [false, false, false])
    }
  })

  it('leaves a role with no mask its native tools', async () => {
    const claims = JSON.parse(readFileSync(project.path('bundle/rolec.json'), 'utf8'))
    const { id, tools } = claims.find(({ role }) => role === 'deep-coordinator')
    const expected = [...tools.filter((tool) => tool !== 'pwsh'), 'delegate'].sort()
    assert.deepEqual((await host.turn(id)).tools, expected)
  })
})

describe('max-effort, on a host whose settings have changed since the install', () => {
  const big = { id: 'big', route: 'deepseek-flash', effort: 'max', allow: ['read'] }
  const lead = { id: 'lead', route: 'deepseek-flash', effort: 'low', allow: ['subagent'] }
  const stubs = ['deep-coordinator', 'hypothesis-debate'].map((id) => ({ id, disabled: true, persona: '' }))
  const project = new Project([big, lead, ...stubs], 'policy = { max-effort = "high", except = ["big"] }')
  const models = [{ id: 'eager', reasoningEfforts: { max: 'max' } }]
  const gate = { api: 'openai-completions', baseURL: 'http://127.0.0.1:0/v1', models }
  const route = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
  let host

  before(async () => {
    project.rolec('install')
    const patches = [
      { id: 'subagent', config: { maxDepth: 2 } },
      { id: 'llm-pi-ai', config: { providers: { gate } } },
      { id: 'llm-deepseek', config: { reasoningEffort: 'max' } },
      {
        id: 'subagent-model-selection-settings',
        config: { enabled: true, allowedModels: [route, { ...route, model: big.route }] },
      },
    ]
    host = await startHost(project, { patches })
  })
  after(() => host?.stop())

  it("stops a role's child above it, whether a call or a default chose the effort", async () => {
    const choices = [{ reasoning_effort: 'max' }, route, { ...route, reasoning_effort: 'high' }]
    const children = choices.map(() => host.script())
    const calls = choices.map((choice, index) => ['subagent', { ...builtIn(children[index]), ...choice }])
    const role = await runRole(host, 'lead', { calls })
    assert.deepEqual(
      role.results.map(({ ok }) => ok),
      [true, true, true],
    )
    assert.deepEqual(
      children.map(({ requests }) => requests.length),
      [0, 0, 1],
    )
  })

  it("stops a session that picks a role's preset and a higher effort, and spares an excepted role", async () => {
    const pick = (reasoningEffort) => host.turn('rolec/lead@standard', { route: { reasoningEffort } })
    await assert.rejects(pick('max'), /may not run at the effort "max"/)
    const withNoDefault = { provider: 'gate', model: 'eager', reasoningEffort: undefined }
    await assert.rejects(host.turn('rolec/lead@standard', { route: withNoDefault }), /may not run at the effort "max"/)
    assert.equal((await pick('high')).effort, 'high')
    assert.equal((await runRole(host, 'big')).effort, 'max')
  })
})
