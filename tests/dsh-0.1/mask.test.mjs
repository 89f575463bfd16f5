// The mask plugin alone, in presets that keep all their rows, so that nothing else hides a tool.
import assert from 'node:assert/strict'
import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { REFUSED, REPOSITORY } from '../support/home.mjs'
import { guidanceFor, guidanceIn } from './guidance.mjs'
import { Home, startHost, stockPreset } from './host.mjs'

const home = new Home()
let presets = 0

/** Adds a copy of a stock preset with a mask row, followed by the YAML in `rows`. */
function masked(config, { parent = 'standard', rows = '' } = {}) {
  const id = `masked-${presets++}`
  const stock = readFileSync(join(stockPreset(parent), 'agent.cordis.yml'), 'utf8')
  const mask = JSON.stringify({ id: 'rolec-mask', name: './rolec-mask.mjs', config })
  home.write(join(home.presets, id, 'agent.cordis.yml'), `${stock}\n- ${mask}\n${rows}`)
  copyFileSync(join(REPOSITORY, 'src/output/emit/rolec-mask.mjs'), join(home.presets, id, 'rolec-mask.mjs'))
  return id
}

/** Adds a plugin that registers one tool, and returns its row. */
function toolPlugin(tool) {
  const source = `
    export const inject = ['tools']
    export function apply(ctx) {
      const output = { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] }
      const parameters = { type: 'object', properties: {} }
      ctx.tools.register({ name: '${tool}', description: 'A test tool.', parameters, output, execute: async () => 'ran' })
    }`
  return { id: tool, name: home.write(home.path(`${tool}.mjs`), source) }
}

describe('the mask plugin', () => {
  let host
  before(async () => {
    host = await startHost(home)
  })
  after(() => host?.stop())

  for (const from of [undefined, 'standard']) {
    const agent = from === undefined ? 'a new agent' : 'a switched agent'

    it(`holds ${agent} to an allow list`, async () => {
      const attempt = host.writeAttempt()
      const turn = await host.turn(masked({ allow: ['read', 'not_registered'] }), { from, calls: [attempt.call] })
      assert.deepEqual(turn.tools, ['read'])
      assert.match(turn.results[0], REFUSED)
      assert.equal(attempt.wrote(), false)
    })

    it(`holds ${agent} to a deny list`, async () => {
      const all = (await host.turn('standard')).tools
      const attempt = host.writeAttempt()
      const turn = await host.turn(masked({ deny: ['write', 'not_registered'] }), { from, calls: [attempt.call] })
      assert.deepEqual(turn.tools, all.toSpliced(all.indexOf('write'), 1))
      assert.match(turn.results[0], REFUSED)
      assert.equal(attempt.wrote(), false)
    })

    it(`lets ${agent} call what the mask allows`, async () => {
      const attempt = host.writeAttempt()
      await host.turn(masked({ allow: ['write'] }), { from, calls: [attempt.call] })
      assert.equal(attempt.wrote(), true)
    })
  }

  it('leaves other presets alone, and lets go of an agent that switches away', async () => {
    const earlier = await host.turn('standard')
    const preset = masked({ allow: [] })
    assert.deepEqual((await host.turn(preset)).tools, [])
    for (const from of [undefined, preset]) {
      const attempt = host.writeAttempt()
      const later = await host.turn('standard', { from, calls: [attempt.call] })
      assert.deepEqual(later.tools, earlier.tools)
      assert.equal(later.system, earlier.system)
      assert.equal(attempt.wrote(), true)
    }
  })

  it('keeps a guidance section for as long as one of its tools is left', async () => {
    const { tools, system } = await host.turn('standard')
    assert.deepEqual(guidanceIn(system), guidanceFor(tools))
    for (const allow of [[], ['read'], ['write', 'job_list'], ['get_goal', 'subagent_fork'], tools]) {
      assert.deepEqual(guidanceIn((await host.turn(masked({ allow }))).system), guidanceFor(allow))
    }
  })

  it('holds beside a complete persona, which stays the whole prompt', async () => {
    const preset = masked({ allow: ['str_replace_editor'] }, { parent: 'minimal' })
    const turn = await host.turn(preset, { calls: [['bash', { command: 'true' }]] })
    assert.deepEqual(turn.tools, ['str_replace_editor'])
    assert.match(turn.results[0], REFUSED)
    assert.equal(turn.system, (await host.turn('minimal')).system)
  })

  it('leaves a workflow child its structured output', async () => {
    const attempt = host.writeAttempt()
    const child = host.script([attempt.call, ['structured_output', { answer: 'forty-two' }]])
    const schema = { type: 'object', properties: { answer: { type: 'string' } }, required: ['answer'] }
    const script = `return await agent(${JSON.stringify(child.prompt)}, ${JSON.stringify({ schema })})`
    const calls = [['workflow', { script, meta: { name: 'ask', description: 'Asks one child.' } }]]
    const parent = await host.turn(masked({ allow: ['workflow'] }), { calls })
    assert.deepEqual(child.tools, ['structured_output', 'workflow'])
    assert.match(child.system, /`structured_output`/)
    assert.equal(attempt.wrote(), false)
    assert.match(parent.results[0], /forty-two/)
  })

  it("masks a preset's tool that is only named like a reply tool", async () => {
    const rows = `- ${JSON.stringify(toolPlugin('report'))}`
    const calls = [['report', {}]]
    assert.deepEqual((await host.turn(masked({ allow: ['report'] }, { rows }), { calls })).results, ['ran'])
    const turn = await host.turn(masked({ allow: [] }, { rows }), { calls })
    assert.deepEqual(turn.tools, [])
    assert.match(turn.results[0], REFUSED)
  })

  it('refuses run_code even under a deny list that does not name it', async () => {
    const calls = [['run_code', { code: 'return 1', description: 'Return one' }]]
    const turn = await host.turn(masked({ deny: ['write'] }, { parent: 'code' }), { calls })
    assert.deepEqual(turn.tools, [])
    assert.match(turn.results[0], REFUSED)
    assert.doesNotMatch(turn.system, /run_code/)
  })

  const malformed = [
    undefined,
    null,
    {},
    'read',
    ['read'],
    { alow: ['read'] },
    { allow: null },
    { allow: 'read' },
    { allow: ['run_code'] },
    { deny: [7] },
    { deny: [''] },
    { deny: [['write']] },
    { allow: ['read'], deny: ['write'] },
    { deny: ['write'], alow: ['read'] },
  ]
  for (const config of malformed) {
    it(`fails the mount on the config ${JSON.stringify(config)}`, async () => {
      const preset = masked(config, { parent: 'minimal' })
      await assert.rejects(host.turn(preset), /rolec-mask: /)
      await assert.rejects(host.turn(preset, { from: 'minimal' }), /rolec-mask: /)
    })
  }
})

describe('the mask plugin, on a host that adds tools of its own', () => {
  let host
  before(async () => {
    // dsh-schedule registers its tools in each agent's own scope, as `report` is.
    const insert = [toolPlugin('deploy'), { id: 'schedule', name: '@deepseek-ai/dsh-schedule' }]
    host = await startHost(home, { patches: [{ insert }] })
  })
  after(() => host?.stop())

  for (const tool of ['deploy', 'schedule_list']) {
    it(`masks ${tool}`, async () => {
      assert.ok((await host.turn('standard')).tools.includes(tool))
      const turn = await host.turn(masked({ allow: ['read'] }), { calls: [[tool, {}]] })
      assert.deepEqual(turn.tools, ['read'])
      assert.match(turn.results[0], REFUSED)
    })
  }
})
