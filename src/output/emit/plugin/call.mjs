// Written by rolec. The role tool: it checks a call, and finds the preset and the route that rolec compiled for it.
import { runChild } from './child.mjs'
import { confirmHostRows, unchangedParent } from './parent.mjs'

/** @import { AgentOptions, Context, Tool } from './dsh.d.ts' */
/** @import { Parameters, Role, Roster, Routing, ToolSchema } from './roster.mjs' */

/**
 * @typedef {object} Server
 * @property {() => Promise<Roster>} current
 * @property {(preset?: string) => string | undefined} originalOf
 * @property {(preset: string) => Promise<void>} mount
 *
 * @typedef {{ role: string, description: string, prompt: string, run_in_background?: boolean } & Routing['call']} Args
 */

/**
 * @param {Context} ctx
 * @param {ToolSchema} schema
 * @param {Server} server
 * @returns {Tool}
 */
export function roleTool(ctx, schema, server) {
  return {
    ...structuredClone(schema),
    // A leaf's mask looks for this.
    [Symbol.for('rolec.role-tool')]: true,
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute(input, { agent, signal }) {
      if (agent === undefined) throw new Error('only an agent can delegate')
      const roster = await server.current()
      const [tool] = roster.tools
      if (tool === undefined) throw new Error('there is no role any more')
      const args = checked(input, tool.parameters)
      const role = /** @type {Role} */ (roster.roles.find(({ id }) => id === args.role))
      const callersPreset = server.originalOf(ctx.agentPresets.composedPreset(agent.ctx))
      const { id: preset, usesHostRows } = presetOf(role, unchangedParent(ctx, callersPreset, roster))
      if (usesHostRows) confirmHostRows(ctx, roster)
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
 * @param {Role} role
 * @param {string} parent
 */
function presetOf(role, parent) {
  const preset = role.presets.find((preset) => preset.parent === parent)
  // Without a preset, dsh would give the child all of its caller's tools.
  if (preset === undefined) throw new Error(`"${role.id}" was not compiled for the preset "${parent}"`)
  return preset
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
