// What rolec says that a role can reach, against what the children of that role get on the real runtime.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { startHost } from './host.mjs'
import { delegate, Project, runRole } from './project.mjs'

const row = (name, config, id = name) => ({ id, name: `@deepseek-ai/dsh-${name}`, config })
const starter = (toolName, config) => row('tool-subagent', { provider: 'spawn', toolName, ...config }, toolName)
const preset = (id, plugins) => row('agent-preset', { id, plugins }, `preset-${id}`)
const task = (child, more) => ({ description: 'Play a script', prompt: child.prompt, ...more })

const maxDepth = 9
const ROWS = [
  preset('own', [
    row('tool-fs'),
    starter('pinned', { agentPreset: 'narrow', maxDepth }),
    starter('chosen', { allowedAgentPresets: ['relay'], maxDepth }),
    starter('coded', { agentPreset: 'ptc', maxDepth }),
  ]),
  preset('narrow', [row('tool-fs', { write: false, edit: false })]),
  preset('relay', [starter('onward', { agentPreset: 'writing', maxDepth })]),
  preset('writing', [row('tool-fs'), starter('back', { agentPreset: 'relay', maxDepth })]),
]

/** The manifest of a role, under the profile as it is. */
function manifest(project, role, ...args) {
  const dump = project.write(project.path('dump.yml'), project.dumpConfig())
  const { manifests } = JSON.parse(project.rolec('compile', '--preset', dump, '--platform', 'linux', ...args))
  return manifests.find((manifest) => manifest.role === role)
}

function assertWithin(tools, { reach }) {
  assert.deepEqual(
    tools.filter((tool) => !reach.tools.includes(tool)),
    [],
  )
}

describe('a child on another preset', () => {
  const roles = ['pinned', 'chosen', 'coded'].map((tool) => ({ id: tool, allow: ['read', tool] }))
  const project = new Project(roles, 'parents = ["own"]\nmax-depth = 2')
  let host

  before(async () => {
    project.patchProfile([{ insert: ROWS }])
    project.rolec('install')
    host = await startHost(project)
  })
  after(() => host?.stop())

  const start = (role, call) => host.turn('own', { calls: [delegate(role, host.script([call]))] })

  it('has the tools of `agentPreset`, and none of its caller', async () => {
    const child = host.script()
    await start('pinned', ['pinned', task(child)])
    await child.ended
    const { reach } = manifest(project, 'pinned')
    assert.deepEqual([...child.tools, 'pinned'].sort(), reach.tools)
    assert.ok(child.tools.includes('delegate') && !child.tools.includes('write'))
  })

  it('writes, two presets away from a role that cannot', async () => {
    const attempt = host.writeAttempt()
    const last = host.script([attempt.call])
    const middle = host.script([['onward', task(last)]])
    await start('chosen', ['chosen', task(middle, { agent_preset: 'relay' })])
    await last.ended
    assert.equal(attempt.wrote(), true)
    assertWithin([...middle.tools, ...last.tools], manifest(project, 'chosen'))
  })

  it("stays on its caller's preset when `allowedAgentPresets` has no default", async () => {
    const child = host.script()
    await start('chosen', ['chosen', task(child)])
    await child.ended
    assert.deepEqual(child.tools, ['chosen', 'read'])
  })

  it("gets `run_code`, although the role's own preset is pinned to native tools", async () => {
    const child = host.script()
    await start('coded', ['coded', task(child)])
    await child.ended
    assert.deepEqual(child.tools, ['run_code'])
    assertWithin(child.tools, manifest(project, 'coded'))
  })
})

describe('the host plane, with Teams and a depth limit of 1', () => {
  const tools = ['subagent', 'subagent_fork', 'workflow', 'ralph', 'outside']
  const roles = [...tools, 'spawn_teammate', 'delegate'].map((tool) => ({
    id: tool.replace('_', '-'),
    allow: ['read', tool],
  }))
  const project = new Project([...roles, { id: 'editor', allow: ['grep', 'edit'] }], 'max-depth = 1')
  let host

  before(async () => {
    project.patchProfile([{ insert: [starter('outside', { agentPreset: 'standard', maxDepth })] }])
    const file = join(project.profile, 'package.json')
    const profile = JSON.parse(readFileSync(file, 'utf8'))
    profile.dsh.profile.bundles.push(
      ...['agent-team-profile', 'ralph-bundle'].map((name) => `@deepseek-ai/dsh-experimental-${name}`),
    )
    project.write(file, JSON.stringify(profile))
    project.rolec('install')
    host = await startHost(project)
  })
  after(() => host?.stop())

  function input(tool, child) {
    const script = `return await agent(${JSON.stringify(child.prompt)})`
    if (tool === 'workflow') return { script, meta: { name: 'one-agent', description: 'Starts one agent.' } }
    return tool === 'ralph' ? { objective: child.prompt, maxRounds: 1 } : task(child)
  }

  for (const tool of tools) {
    it(`refuses a child's ${tool} exactly when rolec notes that`, async () => {
      const [id, child] = [tool.replace('_', '-'), host.script()]
      const role = await runRole(host, id, { calls: [[tool, input(tool, child)]] })
      const claimed = manifest(project, id)
      const isNoted = claimed.diagnostics.some(({ code }) => code === 'past-host-depth')
      assert.equal(isNoted, tool.startsWith('subagent'))
      assert.equal(/exceeds maxDepth/.test(role.results[0].text), isNoted, role.results[0].text)
      if (isNoted) await host.turn(`rolec/${id}@standard`, { calls: [[tool, input(tool, child)]] })
      await child.started
      assertWithin(
        child.tools.filter((name) => name !== 'structured_output'),
        claimed,
      )
      assert.equal(child.tools.includes('bash'), tool === 'outside')
    })
  }

  it('lets a role that is picked at the top start a teammate', async () => {
    const mate = host.script()
    await host.turn('rolec/spawn-teammate@standard', { calls: [['spawn_teammate', task(mate, { name: 'mate' })]] })
    assertWithin(mate.tools, manifest(project, 'spawn-teammate'))
    assert.equal(manifest(project, 'spawn-teammate').reach.open, true)
  })

  it('lets a role that is picked at the top start another, whatever `max-depth` is', async () => {
    const worker = host.script()
    await host.turn('rolec/delegate@standard', { calls: [delegate('worker', worker)] })
    assert.ok(worker.tools.includes('bash'))
    assertWithin(worker.tools, manifest(project, 'delegate'))
    const shown = project.rolec('show', 'delegate', '--preset', project.path('dump.yml'))
    assert.match(shown, /any role, at depth 1 of 1.*native, which the preset pins/s)
  })

  it('refuses an edit by a role that cannot read', async () => {
    const file = project.write(join(project.workspace, 'shell.txt'), 'whelk\n')
    const edit = ['edit', { file_path: file, old_string: 'whelk', new_string: 'conch' }]
    const { results } = await runRole(host, 'editor', { calls: [['grep', { pattern: 'whelk', path: file }], edit] })
    assert.deepEqual(
      results.map(({ ok }) => ok),
      [true, false],
      JSON.stringify(results),
    )
    assert.equal(readFileSync(file, 'utf8'), 'whelk\n')
    assert.deepEqual(
      manifest(project, 'editor').diagnostics.map(({ code }) => code),
      ['edit-without-read'],
    )
  })
})
