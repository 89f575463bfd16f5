// What rolec knows of dsh 0.2, and what it reads from a dump, beside what the running dsh has.
// ROLEC_WRITE_CATALOG=1 rewrites spec/hosts/pi-ai.json from that dsh.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { parse } from 'yaml'
import { REPOSITORY, rolecPath } from '../support/home.mjs'
import { Home, startHost } from './host.mjs'
import { readPackages, readSwitches } from './sources.mjs'

const dataFile = (name) => join(REPOSITORY, 'spec/hosts', name)
const readData = (name) => JSON.parse(readFileSync(dataFile(name), 'utf8'))
const DATA = readData('dsh-0.2.json')

const dsh = (name) => `@deepseek-ai/dsh-${name}`
const sorted = (items) => [...new Set(items)].sort()
const toolsOfRow = (row) => DATA.plugins[row].tools.map((tool) => tool.name ?? tool)
const readRows = (text) =>
  parse(text, { customTags: [{ tag: 'tag:yaml.org,2002:js', resolve: (code) => ({ __jsExpr: code }) }] })
const flatten = (rows) => rows.flatMap((row) => (row.group ? flatten(row.config) : [row]))

/** Packages that register tools whose names no table can hold. */
const UNNAMED_TOOLS = {
  [dsh('tools')]: 'the registry itself, and `run_code` by its mode',
  [dsh('subagent')]: '`structured_output`, for one child',
  [dsh('mcp-client')]: "a server's tools",
  [dsh('cordis-host-runner')]: 'those of plugins that are written at run time',
}
/** The bundles that make a profile. Every other one is optional. */
const APPS = ['base', 'web-app', 'acp-app', 'headless', 'sdk-app', 'sdk-minimal'].map(dsh)

/** What a row's code calls, and the class that one of its tools must then have. */
const CLASS_SIGNS = {
  delegate: /startActivation\(|workflowEngine\.start\(|spawnTeammate\(/,
  shell: /(?<!`)ctx\.(shell|terminals)\.\w+\(|\.installBundle\(/,
  write: /fs\.(write|edit)Text\(|worktrees\.create\(/,
  read: /fs\.(read|stream)(Text|Bytes)\(/,
  web: /ctx\.web\./,
}

/** What a row needs in order to mount in a preset of its own: settings, and rows that provide a service. */
const WORKFLOW = { isolate: 'workflowEngine', beside: [{ name: dsh('workflow-ptc'), config: { provider: 'spawn' } }] }
const TERMINALS = { isolate: 'terminals', beside: [{ name: dsh('terminal') }] }
const NEEDS = {
  [dsh('agent-tool-presentation')]: { config: { mode: 'ptc' }, variants: [['mode', 'native']] },
  [dsh('plan-mode')]: { config: { section: 'Plan.' }, isolate: 'planMode' },
  [dsh('tool-bash-persistent')]: TERMINALS,
  [dsh('tool-fs-search')]: { config: { sampleOverCapGlobResults: false } },
  [dsh('tool-pwsh-persistent')]: TERMINALS,
  [dsh('tool-ralph')]: WORKFLOW,
  [dsh('tool-subagent')]: { config: { provider: 'spawn' } },
  [dsh('tool-terminal')]: TERMINALS,
  [dsh('tool-todo')]: { config: { allowParallelInProgress: false } },
  [dsh('tool-workflow')]: WORKFLOW,
  [dsh('tool-workspace-dependencies')]: { config: { source: '/nowhere' } },
}
/** Rows that serve a whole host, and are tested there. */
const HOST_ROWS = ['experimental-tool-agent-team', 'experimental-tool-worktree', 'mcp-resources'].map(dsh)
const STOCK_PRESETS = ['cordis', 'minimal', 'ptc', 'standard']

/** A running dsh with these patches, and rolec reading that dsh's dump. */
async function boot(patches = [], options = {}) {
  const home = new Home()
  const host = await startHost(home, { patches, ...options })
  const dump = home.write(home.path('dump.yml'), home.dumpConfig('--patch', home.path('test.patch.yml')))
  let folders = 0

  /** Compiles roles, given as their frontmatter by id, whether or not some have errors. */
  function compile(roles, ...args) {
    const folder = home.path(`project-${folders++}`, 'roles')
    for (const [id, fields] of Object.entries(roles)) {
      home.write(join(folder, `${id}.md`), `---\n${JSON.stringify({ id, when: 'Always.', ...fields })}\n---\nWork.\n`)
    }
    const command = ['compile', folder, '--preset', dump, '--platform', process.platform, ...args]
    const { status, stdout, stderr } = home.attempt(rolecPath(), command)
    assert.ok(status <= 1, stderr)
    return JSON.parse(stdout)
  }

  const agentOn = (preset) =>
    host.evaluate(
      async (ctx, cwd, agentPreset) => {
        const sessionId = crypto.randomUUID()
        await ctx.sessionController.create({ sessionId, cwd, agentPreset })
        const agent = ctx.agents.get(sessionId)
        const names = (items) => items.map(({ name }) => name).sort()
        return { tools: names(ctx.tools.schemas(agent)), commands: names(ctx.commands.list(agent)) }
      },
      home.workspace,
      preset,
    )

  /** Checks that rolec gives an unmasked role the tools of a real agent on each preset, and returns them all. */
  async function assertSameTools(presets) {
    const { manifests } = compile({ all: { delegation: true } }, ...presets.flatMap((id) => ['--parent', id]))
    const [claimed, real] = [{}, {}]
    for (const preset of presets) {
      claimed[preset] = manifests.find(({ parent }) => parent === preset).tools.filter((tool) => tool !== 'delegate')
      real[preset] = (await agentOn(preset)).tools.filter((tool) => !tool.startsWith('mcp__'))
    }
    assert.deepEqual(claimed, real)
    return sorted(Object.values(real).flat())
  }

  return { ...host, home, dump, compile, agentOn, assertSameTools }
}

/** Boots a dsh for the tests of one `describe`. */
function useHost(patches = () => [], options = {}) {
  const handle = {}
  before(async () => Object.assign(handle, await boot(await patches(), options)))
  after(() => handle.stop())
  return handle
}

/** Runs inside dsh. */
async function listModels(ctx, unlisted = []) {
  const routes = [...unlisted]
  for (const { id: provider } of ctx.llm.listProviders()) {
    routes.push(...(await ctx.llm.listModels(provider)).map(({ id }) => [provider, id]))
  }
  const models = []
  for (const [provider, model] of routes) {
    const { efforts = [], defaultEffort } = (await ctx.llm.resolveModelInfo(provider, model)).reasoning ?? {}
    models.push({ provider, model, efforts: efforts.map(({ id }) => id), defaultEffort })
  }
  return models
}

// It lists no model without a sign-in, and asks no server while its account service is off.
const ACCOUNT_ON = { id: 'llm-deepseek-account', disabled: false }
const ACCOUNT_ROUTES = ['deepseek-flash', 'deepseek-v4-pro'].map((model) => ['deepseek-account', model])

const stock = await boot([ACCOUNT_ON])
after(() => stock.stop())
const { packages, piAiVersion } = await stock.evaluate(readPackages)
const CODE = Object.assign({}, ...packages.map(({ rows }) => rows))
const registersTools = (row) => /\btools\s*\.(register|presentAs)\(/.test(CODE[row] ?? '')
const OPTIONAL_BUNDLES = packages
  .filter(({ name, patches }) => patches.length > 0 && !APPS.includes(name))
  .map(({ patches }) => patches.flatMap(readRows))
const insertedBy = (bundle) => flatten(bundle.flatMap(({ insert = [] }) => insert)).map(({ name }) => name)

describe('the data of dsh-0.2', () => {
  it('is of this release', () => {
    assert.equal(DATA.release, stock.home.run('dsh', '--version').trim())
    assert.equal(DATA.piAiVersion, piAiVersion)
  })

  it('has every row that registers a tool, and no other', () => {
    const real = Object.keys(CODE).filter((row) => registersTools(row) && !(row in UNNAMED_TOOLS))
    assert.deepEqual(sorted(Object.keys(DATA.plugins)), sorted(real))
  })

  it('calls a row infrastructure only if it exists and registers no tool', () => {
    assert.deepEqual(
      DATA.infrastructure.filter((row) => !(row in CODE) || registersTools(row)),
      [],
    )
  })

  it('has every tool of an optional bundle as an optional host tool', () => {
    const rows = OPTIONAL_BUNDLES.flatMap(insertedBy).filter(registersTools)
    const inStandard = flatten(readData('standard.json').plugins).flatMap(({ name }) =>
      name in DATA.plugins ? toolsOfRow(name) : [],
    )
    assert.ok(rows.length >= 5)
    assert.deepEqual(
      rows.flatMap(toolsOfRow).filter((tool) => !DATA.optionalHostTools.includes(tool) && !inStandard.includes(tool)),
      [],
    )
  })

  for (const [ability, sign] of Object.entries(CLASS_SIGNS)) {
    it(`gives the class ${ability} to a tool of each row that can`, () => {
      const rows = Object.keys(DATA.plugins).filter((row) => sign.test(CODE[row]))
      assert.notEqual(rows.length, 0)
      assert.deepEqual(
        rows.filter((row) => !toolsOfRow(row).some((tool) => DATA.abilities[ability].includes(tool))),
        [],
      )
    })
  }

  it('has every command, those of the Web client too, which fails on a second one of the same name', async () => {
    const declared = (code) =>
      [...code.matchAll(/\bcommands?\.register\(\{[^}]*?\bname: ["']([\w-]+)["']/g)].map(([, name]) => name)
    const inSource = [...Object.values(CODE), ...packages.map(({ client }) => client)].flatMap(declared)
    const { commands } = await stock.agentOn('standard')
    assert.deepEqual(sorted(DATA.takenCommands), sorted([...inSource, ...commands]))
  })

  it('has the models and the depth limit', async () => {
    const byRoute = (models) => Object.fromEntries(models.map((entry) => [`${entry.provider}/${entry.model}`, entry]))
    assert.deepEqual(byRoute(DATA.models), byRoute(await stock.evaluate(listModels, ACCOUNT_ROUTES)))
    assert.deepEqual(
      sorted(DATA.models.map(({ provider }) => provider)),
      sorted(await stock.evaluate((ctx) => ctx.llm.listProviders().map(({ id }) => id))),
    )
    assert.equal(DATA.subagentDepth, await stock.evaluate((ctx) => ctx.subagents.resolveMaxDepth()))
  })

  it("has the rows of dsh's standard, prose aside", () => {
    const withoutProse = (rows) =>
      JSON.parse(JSON.stringify(rows, (key, value) => (key === 'prefix' || key === 'section' ? 'prose' : value)))
    const { config } = readRows(readFileSync(stock.dump, 'utf8')).find(({ id }) => id === 'preset-standard')
    assert.deepEqual(withoutProse(readData('standard.json').plugins), withoutProse(config.plugins))
  })

  it('gives the tools of standard without a dump', async () => {
    const shown = ['show', 'deep-coordinator', '--shipped', '--platform', process.platform, '--format', 'json']
    const { tools } = JSON.parse(stock.home.rolec(...shown))
    assert.deepEqual(tools, sorted([...(await stock.agentOn('standard')).tools, 'delegate']))
  })

  it('gives the tools of each stock preset with a dump', () => stock.assertSameTools(STOCK_PRESETS))
})

const mcpServer = (serverName) => ({
  id: `mcp-${serverName}`,
  name: dsh('mcp-client'),
  config: {
    serverName,
    transport: 'stdio',
    command: process.execPath,
    args: [join(import.meta.dirname, 'mcp-server.mjs')],
  },
})

/** The optional bundles that bear on tools. Some of the others would reach beyond this machine. */
const TOOL_BUNDLES = OPTIONAL_BUNDLES.filter((bundle) =>
  insertedBy(bundle).some((row) => registersTools(row) || row === dsh('plugin-market')),
).flat()

describe('each row of the tool table, alone and with each of its switches turned', () => {
  const presets = []
  const host = useHost(async () => {
    for (const name of Object.keys(DATA.plugins).filter((row) => !HOST_ROWS.includes(row))) {
      const { config = {}, variants = [], isolate, beside = [] } = NEEDS[name] ?? {}
      const claimed = DATA.plugins[name].tools.flatMap((tool) => [
        ...(tool.switch ? [[tool.switch, tool.on === false]] : []),
        ...(tool.nameKey ? [[tool.nameKey, 'renamed']] : []),
      ])
      const turned = new Map([...claimed, ...(await stock.evaluate(readSwitches, name)), ...variants])
      for (const change of [[], ...[...turned].map((entry) => [entry])]) {
        const rows = [...beside, { name, config: { ...config, ...Object.fromEntries(change) } }]
        const group = { name: 'cordis:group', group: true, isolate: { [isolate]: true }, config: rows }
        const id = [name.slice(dsh('').length), ...change.flat()].join('-').replace('/', '-').toLowerCase()
        presets.push({ id, plugins: isolate ? [group] : rows })
      }
    }
    return [
      { id: 'tool-working-directory', disabled: true },
      { id: 'subagent-model-selection-settings', config: { enabled: true, allowedModels: [stockRoute()] } },
      { insert: [{ id: 'plugin-market', name: dsh('plugin-market') }] },
      { insert: presets.map((config) => ({ id: `preset-${config.id}`, name: dsh('agent-preset'), config })) },
    ]
  })

  it('registers the tools that rolec says', async () => {
    const seen = await host.assertSameTools(presets.map(({ id }) => id))
    const inTable = Object.keys(DATA.plugins).flatMap((row) => (HOST_ROWS.includes(row) ? [] : toolsOfRow(row)))
    assert.deepEqual(seen, sorted([...inTable, 'renamed']))
  })

  it("leaves, past a mask like the zeta plugin's, no tool that rolec does not count", async () => {
    const allow = ['read', 'list_subagent_models']
    const [{ tools, reach }] = host.compile({ lister: { allow } }).manifests
    const visible = await host.evaluate(async (ctx, cwd) => {
      await ctx.sessionController.create({ sessionId: 'masked', cwd, agentPreset: 'standard' })
      const agent = ctx.agents.get('masked')
      agent.ctx.get('tools').restrict({ allow: ['read'] })
      return ctx.tools.schemas(agent).map(({ name }) => name)
    }, host.home.workspace)
    assert.deepEqual(sorted(visible), sorted([...tools, ...reach.unverified]))
  })
})

function stockRoute() {
  const { provider, model } = stock.defaultRoute
  return { provider, model }
}

describe('a host with the optional bundles and an MCP server', () => {
  const host = useHost(() => [
    ...TOOL_BUNDLES,
    { insert: [mcpServer('db'), { ...mcpServer('off'), disabled: true }] },
    { id: 'agent-preset-registry', config: { default: 'standard', selectedDefault: 'cordis' } },
  ])

  it('has the tools that rolec says', async () => {
    const seen = await host.assertSameTools(STOCK_PRESETS)
    assert.deepEqual(
      HOST_ROWS.flatMap(toolsOfRow).filter((tool) => !seen.includes(tool)),
      [],
    )
  })

  it('has no command that the data lacks', async () => {
    const { commands } = await host.agentOn('cordis')
    assert.deepEqual(
      commands.filter((name) => !DATA.takenCommands.includes(name)),
      [],
    )
  })

  it('starts sessions on the preset that rolec takes for the parent', async () => {
    const [{ parent }] = host.compile({ reader: { allow: ['read'] } }).manifests
    assert.equal(parent, await host.evaluate((ctx) => ctx.agentPresets.defaultId))
    assert.equal(parent, 'cordis')
  })

  it('has the MCP servers that rolec says', async () => {
    const [{ diagnostics }] = host.compile({ asker: { allow: ['mcp__db__query', 'mcp__off__query'] } }).manifests
    const { tools } = await host.agentOn('standard')
    assert.deepEqual(
      tools.filter((tool) => tool.startsWith('mcp__')),
      ['mcp__db__query'],
    )
    assert.match(diagnostics[0].message, /declares the server `db`/)
    assert.match(diagnostics[1].message, /no (MCP )?server `off`/)
  })
})

describe('a host whose Teams row has its switches turned', () => {
  const host = useHost(async () => {
    const config = Object.fromEntries(await stock.evaluate(readSwitches, dsh('experimental-tool-agent-team')))
    return [...TOOL_BUNDLES, { id: 'tool-agent-team', config }]
  })

  it('has the tools that rolec says', () => host.assertSameTools(['minimal']))
})

const KEY = { apiKeyEnv: 'DEEPSEEK_API_KEY' }

describe("the pi-ai library's catalog", () => {
  const host = useHost(async () => {
    const known = await stock.evaluate((ctx) => ctx.llm.listConfigurableProviders())
    const providers = known
      .filter(({ settingsNs }) => settingsNs === 'llm-pi-ai')
      .map(({ provider }) => [provider, KEY])
    return [
      { id: 'llm-deepseek', disabled: true },
      { id: 'llm-pi-ai', config: { providers: Object.fromEntries(providers) } },
    ]
  })

  it('is what spec/hosts/pi-ai.json holds', async () => {
    const providers = {}
    for (const { provider, model, efforts } of await host.evaluate(listModels)) {
      providers[provider] ??= {}
      providers[provider][efforts.join(' ')] ??= []
      providers[provider][efforts.join(' ')].push(model)
    }
    if (process.env.ROLEC_WRITE_CATALOG) {
      const lines = Object.entries(providers).map(([name, models]) => `"${name}": ${JSON.stringify(models)}`)
      writeFileSync(dataFile('pi-ai.json'), `{"version": "${piAiVersion}", "providers": {\n${lines.join(',\n')}\n}}\n`)
    }
    assert.deepEqual(readData('pi-ai.json'), { version: piAiVersion, providers })
  })
})

describe('a host with configured providers', () => {
  const gate = { ...KEY, api: 'openai-completions', baseURL: 'http://127.0.0.1/unused' }
  const providers = {
    anthropic: { ...KEY, reasoning: 'high', models: [{ id: 'claude-sonnet-4-5' }, { id: 'claude-next' }] },
    deepseek: { ...KEY, modelOverrides: { 'deepseek-v4-pro': { reasoningEfforts: false } } },
    groq: { ...KEY, reasoning: 'low', models: [] },
    gate: {
      ...gate,
      reasoning: 'max',
      models: [{ id: 'org/big', reasoningEfforts: { max: 'x', off: null, low: 'l' } }, { id: 'plain' }],
    },
  }
  const host = useHost(() => [
    { ...ACCOUNT_ON, config: { thinking: 'disabled' } },
    { id: 'llm-deepseek', config: { reasoningEffort: 'low', models: [{ id: 'deepseek-next' }] } },
    { id: 'llm-pi-ai', config: { providers } },
  ])

  it('has the routes, levels and default efforts that rolec says', async () => {
    const models = await host.evaluate(listModels, ACCOUNT_ROUTES)
    const levels = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']
    const roles = models.flatMap(({ provider, model }, index) => {
      const role = { route: `${provider}/${model}`, allow: [] }
      return [[`m${index}`, role], ...levels.map((effort) => [`m${index}-${effort}`, { ...role, effort }])]
    })
    const config = host.home.write(host.home.path('caller.toml'), '[caller]\nroute = "other/model"\n')
    const { manifests } = host.compile(Object.fromEntries(roles), '--config', config)
    const effortOf = (id) => manifests.find(({ role }) => role === id)?.effort.effective
    const claimed = models.map((_, index) => {
      const { provider, model, via } = manifests.find(({ role }) => role === `m${index}`).route
      assert.equal(via, 'catalog')
      const efforts = levels.filter((level) => effortOf(`m${index}-${level}`) === level)
      return { provider, model, efforts, defaultEffort: effortOf(`m${index}`) }
    })
    assert.deepEqual(
      claimed,
      models.map((model) => ({ defaultEffort: null, ...model })),
    )
    assert.deepEqual(sorted(models.map(({ provider }) => provider)).length, 6)
  })

  it('lacks the routes that rolec refuses', async () => {
    const routes = ['deepseek-official/deepseek-flash', 'anthropic/claude-haiku-4-5', 'groq/plain']
    const real = (await host.evaluate(listModels)).map(({ provider, model }) => `${provider}/${model}`)
    const { diagnostics } = host.compile(Object.fromEntries(routes.map((route, index) => [`r${index}`, { route }])))
    assert.ok(routes.every((route) => !real.includes(route)))
    assert.equal(diagnostics.filter(({ code }) => code === 'unknown-route').length, routes.length)
  })
})
