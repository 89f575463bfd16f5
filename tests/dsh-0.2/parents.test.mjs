// What rolec says of a parent preset, against what the real runtime does with it.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { REPOSITORY, rolecPath } from '../support/home.mjs'
import { Home, startHost } from './host.mjs'
import { listPackages, mountFailure, readSchemas } from './mounting.mjs'

const DATA = JSON.parse(readFileSync(join(REPOSITORY, 'spec/hosts/dsh-0.2-packages.json'), 'utf8'))
const STOCK = ['cordis', 'minimal', 'ptc', 'standard']
/** It checks its config by hand, so only mounting it shows what it takes. */
const WITHOUT_SCHEMA = 'dsh-plan-mode'

const row = (name, config) => ({ id: name, name: `@deepseek-ai/${name}`, config })
const home = new Home()
let host

before(async () => {
  host = await startHost(home)
})
after(() => host?.stop())

function check(file, ...args) {
  const { status, stdout } = home.attempt(rolecPath(), ['check', '--preset', file, '--format', 'json', ...args])
  return { status, codes: JSON.parse(stdout).diagnostics.map(({ code }) => code) }
}

function writePatch(plugins) {
  const declaration = { id: 'preset-own', name: '@deepseek-ai/dsh-agent-preset', config: { id: 'own', plugins } }
  return home.write(home.path('own.patch.yml'), JSON.stringify([{ insert: [declaration] }], null, 2))
}

/** Runs a turn on a preset of these rows. */
async function turnOn(plugins) {
  const id = await host.evaluate(async (ctx, plugins) => {
    const id = crypto.randomUUID()
    await ctx.agentPresets.register({ id, plugins })
    return id
  }, plugins)
  return host.turn(id)
}

describe('the package data', () => {
  it('lists the packages and modules of the runtime, and no others', async () => {
    assert.deepEqual(DATA.packages, await host.evaluate(listPackages))
  })

  it('has the schema of each tool plugin, and of each plugin in a stock preset', async () => {
    const documents = await host.evaluate(
      (ctx, ids) => Promise.all(ids.map((id) => ctx.agentPresets.readDocument(id))),
      STOCK,
    )
    const inStock = documents
      .flatMap(({ content }) => [...content.matchAll(/name: '@deepseek-ai\/(.+)'/g)])
      .map(([, name]) => name)
    assert.ok(inStock.includes('dsh-persona'))
    const tools = Object.keys(DATA.packages).filter((name) => name.startsWith('dsh-tool-'))
    const schemas = await host.evaluate(readSchemas, [...inStock, ...tools, ...Object.keys(DATA.configs)])
    const described = Object.entries(DATA.configs).filter(([name]) => name !== WITHOUT_SCHEMA)
    assert.deepEqual(
      Object.fromEntries(described.map(([name, { keys, required }]) => [name, { keys, required }])),
      schemas,
    )
  })

  for (const [name, { keys, required, refused = {}, refusesOthers = false }] of Object.entries(DATA.configs)) {
    it(`says which configs ${name} mounts with`, async () => {
      const samples = {
        boolean: true,
        number: 65536,
        string: name === 'dsh-tool-workspace-dependencies' ? home.root : 'spawn',
      }
      const sound = Object.fromEntries(required.map((key) => [key, samples[keys[key]] ?? keys[key][0]]))
      const failure = (config) => host.evaluate(mountFailure, withServices(row(name, config)))
      assert.equal(await failure(sound), null)
      assert.equal((await failure({ ...sound, noSuchKey: true })) !== null, refusesOthers)
      for (const key of required) assert.match(await failure({ ...sound, [key]: undefined }), new RegExp(key))
      for (const key of Object.keys(refused)) assert.match(await failure({ ...sound, [key]: {} }), new RegExp(key))
      for (const [key, kind] of Object.entries(keys).filter(([, kind]) => kind !== 'any')) {
        assert.match(await failure({ ...sound, [key]: kind === 'string' ? 7 : 'no such value' }), new RegExp(key))
      }
      assert.notEqual(await failure('text'), null)

      const twice = withServices(row(name, sound))
      twice[0].config.push({ ...row(name, sound), id: 'again' })
      if (name !== 'dsh-persona' && check(writePatch(twice)).codes.includes('duplicate-tool')) {
        assert.match(await host.evaluate(mountFailure, twice), /^again .*registered/)
      }
    })
  }
})

/** A group for one row, in which it finds the services that it needs and may provide its own. */
function withServices(plugin) {
  const services = ['compaction', 'planMode', 'terminals', 'toolResultPruner', 'workflowEngine']
  if (plugin.id === 'dsh-fs-local') services.push('fs')
  const providers = ['dsh-terminal', 'dsh-workflow-ptc'].filter((name) => name !== plugin.id).map((name) => row(name))
  const isolate = Object.fromEntries(services.map((service) => [service, true]))
  return [{ id: 'group', name: 'cordis:group', group: true, isolate, config: [...providers, plugin] }]
}

describe('a parent', () => {
  it('draws no finding when it is a stock one', () => {
    const dump = home.write(home.path('dump.yml'), home.dumpConfig())
    for (const id of STOCK) assert.deepEqual(check(dump, '--parent', id), { status: 0, codes: [] }, id)
  })

  const filter = { provider: 'spawn', toolFilter: { deny: ['subagent_fork'] } }
  const subagent = (config) => [row('dsh-tool-subagent', { provider: 'spawn', ...config }), ['bad-row-config']]
  const unmountable = {
    'a package of dsh 0.1': [row('dsh-workflow-worker-thread'), ['missing-package']],
    'a package of dsh 0.2.2': [row('dsh-tool-executor-ptc'), ['missing-package']],
    'a module that its package lacks': [row('dsh-tool-fs/read.js'), ['missing-package']],
    'a persona under `text`': [row('dsh-persona', { text: 'Help.' }), ['persona-key-mismatch']],
    'a required key left out': [row('dsh-tool-todo'), ['bad-row-config']],
    'a value of the wrong kind': [row('dsh-tool-fs', { write: 'false' }), ['bad-row-config']],
    'a tools mode of dsh 0.1': [row('dsh-agent-tool-presentation', { mode: 'code' }), ['bad-row-config']],
    'a filter': [row('dsh-tool-subagent', filter), ['bad-row-config', 'stale-tool-filter']],
    'a depth that is text': subagent({ maxDepth: '3' }),
    'a negative depth': subagent({ maxDepth: -1 }),
    'an empty list of presets': subagent({ allowedAgentPresets: [] }),
    'a default that the list lacks': subagent({ agentPreset: 'ptc', allowedAgentPresets: ['minimal'] }),
    'a fork on another preset': subagent({ provider: 'fork', agentPreset: 'minimal' }),
  }
  for (const [fault, [plugin, codes]] of Object.entries(unmountable)) {
    it(`is refused by both for ${fault}`, async () => {
      assert.deepEqual(check(writePatch([plugin])), { status: 1, codes })
      assert.notEqual(await host.evaluate(mountFailure, [plugin]), null)
    })
  }

  it('is refused by both exactly when two rows register one tool at the mount', async () => {
    const [reader, writer] = [
      { write: false, edit: false },
      { read: false, readImage: false },
    ]
    const [plain, selecting] = [{ provider: 'spawn' }, { provider: 'spawn', modelSelectionSettings: true }]
    const cases = [
      ['dsh-tool-fs', [reader, reader], true],
      ['dsh-tool-fs', [reader, writer], false],
      ['dsh-tool-subagent', [plain, plain], true],
      ['dsh-tool-subagent', [plain, { ...plain, modelSelectionSettings: false, agentOptions: { model: 'm' } }], true],
      ['dsh-tool-subagent', [plain, selecting], false],
      ['dsh-tool-schedule', [{}, {}], false],
    ]
    for (const [name, configs, clashes] of cases) {
      const plugins = configs.map((config, index) => ({ ...row(name, config), id: `row-${index}` }))
      assert.deepEqual(check(writePatch(plugins)).codes, clashes ? ['duplicate-tool'] : [])
      assert.equal((await host.evaluate(mountFailure, plugins)) !== null, clashes, JSON.stringify(configs))
    }
  })

  it('is taken by both when such rows are disabled', async () => {
    const plugins = Object.values(unmountable)
      .filter(([{ id }]) => id !== 'dsh-persona')
      .map(([plugin], index) => ({ ...plugin, id: `row-${index}`, disabled: true }))
    assert.deepEqual(check(writePatch(plugins)), { status: 0, codes: [] })
    assert.equal(await host.evaluate(mountFailure, plugins), null)
  })

  it('mounts with a key that is not read, which then does nothing', async () => {
    const plugins = [row('dsh-tool-fs', { wirte: false })]
    assert.deepEqual(check(writePatch(plugins)), { status: 0, codes: ['ignored-row-key'] })
    assert.ok((await turnOn(plugins)).tools.includes('write'))
  })

  it('runs with its own persona after `--fix`', async () => {
    const file = writePatch([row('dsh-persona', { text: 'You sort shells.' })])
    assert.deepEqual(check(file, '--fix'), { status: 0, codes: [] })
    const [{ insert }] = JSON.parse(readFileSync(file, 'utf8'))
    assert.match((await turnOn(insert[0].config.plugins)).system, /You sort shells\./)
  })

  const templates = ['{{cwd}}', '{{ model }}', '{{}}', '{{{model}}}', '{{model}} {{provider}}', '}} {{']
  const personas = templates.flatMap((text) => [
    { prefix: text },
    { prefix: 'Help.', suffix: text },
    { prefix: 'Help.', suffix: text, complete: true },
  ])
  it('has a bad template exactly when its turn fails', async () => {
    let failures = 0
    for (const persona of personas) {
      const plugins = [row('dsh-persona', persona)]
      const expected = await turnOn(plugins).then(
        () => [],
        (error) => (/prompt variable/.test(error.message) ? ['bad-template'] : [error.message]),
      )
      assert.deepEqual(check(writePatch(plugins)).codes, expected, JSON.stringify(persona))
      failures += expected.length
    }
    assert.equal(failures, 8)
  })
})
