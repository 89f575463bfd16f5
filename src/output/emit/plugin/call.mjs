// Written by rolec. The role tool: it checks a call, and finds the preset and the route that rolec compiled for it.
import { isDeepStrictEqual } from 'node:util'
import { runChild } from './child.mjs'

/** @import { Agent, AgentOptions, Context, Tool } from './dsh.d.ts' */
/** @import { Parameters, Role, Roster, Routing, ToolSchema } from './roster.mjs' */

/**
 * @typedef {{ current(): Promise<Roster>, originalOf(preset: string): string, mount(preset: string): Promise<void> }} Server
 * @typedef {{ role: string, description: string, prompt: string, run_in_background?: boolean } & Routing['call']} Args
 */

const COMPILE_AGAIN = 'the user must run `rolec install`, or `rolec compile --emit plugin`, again'

/**
 * @param {Context} ctx
 * @param {ToolSchema} schema
 * @param {Server} server
 * @returns {Tool}
 */
export function roleTool(ctx, schema, server) {
  return {
    ...structuredClone(schema),
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute(input, { agent, signal }) {
      if (agent === undefined) throw new Error('only an agent can delegate')
      const roster = await server.current()
      const [tool] = roster.tools
      if (tool === undefined) throw new Error('there is no role any more')
      const args = checked(input, tool.parameters)
      const role = /** @type {Role} */ (roster.roles.find(({ id }) => id === args.role))
      const preset = presetOf(role, parentOf(ctx, agent, roster, server))
      const { options, note } = routingOf(role, args)
      if (options !== undefined) await confirmRoute(ctx, options, signal)
      await server.mount(preset)
      const kind = roster.callKinds[`${args.run_in_background ?? 'omitted'}`]
      const child = { label: args.description, prompt: args.prompt, preset, options, maxDepth: roster.maxDepth }
      const result = await runChild(ctx, kind, child, { agent, signal })
      return note === undefined ? result : `${result}\n\n${note}`
    },
  }
}

/**
 * dsh shows the model the schema, and does not enforce it.
 *
 * @param {unknown} input
 * @param {Parameters} parameters
 * @returns {Args}
 */
function checked(input, { properties, required }) {
  // Models write null for an argument that they leave out.
  const given = new Map(Object.entries(input ?? {}).filter(([, value]) => value !== null))
  // A host that hides this parameter still honours it, and a slash command relies on that.
  const known = new Map(Object.entries({ run_in_background: { type: 'boolean' }, ...properties }))
  for (const [name, value] of given) {
    const parameter = /** @type {Parameters['properties'][string] | undefined} */ (known.get(name))
    if (parameter === undefined) throw new Error(`there is no parameter "${name}"; there are ${list(properties)}`)
    if (typeof value !== parameter.type) throw new Error(`"${name}" must be a ${parameter.type}`)
    if (parameter.enum?.includes(value) === false) {
      throw new Error(`"${name}" must be one of: ${parameter.enum.join(', ')}`)
    }
  }
  const missing = required.find((name) => String(given.get(name) ?? '').trim() === '')
  if (missing !== undefined) throw new Error(`"${missing}" is required`)
  return /** @type {Args} */ (Object.fromEntries(given))
}

/** @param {object} properties */
function list(properties) {
  return Object.keys(properties).join(', ')
}

/**
 * The preset that the caller's roles were compiled from, provided that it is still the same.
 *
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Roster} roster
 * @param {Server} server
 */
function parentOf(ctx, agent, { parents }, server) {
  const noPreset = parents.find(({ plugins }) => plugins === null)?.id ?? ''
  const id = server.originalOf(ctx.agentPresets.composedPreset(agent.ctx) ?? noPreset)
  const compiled = parents.find((parent) => parent.id === id)
  if (compiled === undefined) {
    const others = parents.map((parent) => `"${parent.id}"`).join(', ')
    const advice = `to add it, ${COMPILE_AGAIN} with it among the parents`
    throw new Error(`the roles were compiled for the preset ${others}, and not for "${id}"; ${advice}`)
  }
  // `readDocument` gives the same rows, but as YAML, which this plugin has no parser for.
  const rows = ctx.agentPresets.definitions.get(id)?.config.plugins ?? null
  if (!isDeepStrictEqual(asJson(rows), asJson(compiled.plugins))) {
    throw new Error(`the preset "${id}" has changed since the roles were compiled; ${COMPILE_AGAIN}`)
  }
  return id
}

/**
 * JSON has no infinity, so rolec writes one as an expression.
 *
 * @param {unknown} rows
 */
function asJson(rows) {
  /** @type {(key: string, value: unknown) => unknown} */
  const replace = (_key, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { __jsExpr: String(value) } : value
  return JSON.parse(JSON.stringify(rows, replace))
}

/**
 * @param {Role} role
 * @param {string} parent
 */
function presetOf(role, parent) {
  const preset = role.presets.find((preset) => preset.parent === parent)
  // Without a preset, dsh would give the child all of its caller's tools.
  if (preset === undefined) throw new Error(`"${role.id}" was not compiled for the preset "${parent}"`)
  return preset.id
}

/**
 * @param {Role} role
 * @param {Args} args
 */
function routingOf({ routings }, { route, provider, model }) {
  if ((provider === undefined) !== (model === undefined)) {
    throw new Error('a call needs both "provider" and "model", or neither')
  }
  const alias = provider === undefined ? route : undefined
  const routing = routings.find(
    ({ call }) => call.route === alias && call.provider === provider && call.model === model,
  )
  if (routing === undefined) throw new Error(`${provider}/${model} is not on the allowed list`)
  if (routing.refusal !== undefined) throw new Error(routing.refusal)
  return routing
}

/**
 * The user may have changed the host's models since. dsh would start the child all the same.
 *
 * @param {Context} ctx
 * @param {AgentOptions} options
 * @param {AbortSignal} signal
 */
async function confirmRoute(ctx, options, signal) {
  const { provider, model } = options
  const selection = ctx.get('subagentModelSelection')?.current()
  if (selection?.enabled && !selection.allowedModels.some((it) => it.provider === provider && it.model === model)) {
    throw new Error(`${provider}/${model} is not on the allowed list in dsh's settings`)
  }
  await ctx.llm.resolveCallConfig({ ...options }, signal)
}
