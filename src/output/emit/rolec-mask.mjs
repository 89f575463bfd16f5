// Written by rolec. A dsh plugin that holds every agent on one preset to a tool mask.
// It imports nothing, because a preset folder has no node_modules to import from.

/**
 * The parts of dsh that this plugin uses.
 *
 * @typedef {object} Scope An agent, or the preset that agents are mounted under.
 * @typedef {{ name: string }} Named
 * @typedef {{ tools: Named[], sections: Named[] }} Assembly
 * @typedef {(assembly: Assembly, request: { scope?: Scope }, next: () => Promise<Assembly>) => Promise<Assembly>} Filter
 * @typedef {object} Tools
 * @property {(name: string, scope?: Scope) => object | undefined} get
 * @property {(guard: (call: { name: string, agent?: Scope }) => string | undefined) => unknown} guard
 * @typedef {object} Context
 * @property {Tools} tools
 * @property {(event: 'system-prompt/assemble', filter: Filter, options: { prepend: boolean }) => unknown} on
 */

export const name = 'rolec-mask'
export const inject = ['tools']

/** Its programs can import `node:fs`, so no mask would hold beside it. */
const CODE_TOOL = 'run_code'

/**
 * The tools that a child answers its parent through. The rest of an agent's own scope is not
 * exempt: dsh also puts `schedule_create` there, and `subagent` under `modelSelectionSettings`.
 */
const REPLY_TOOLS = new Set(['report', 'structured_output'])

/** What marks the definition of rolec's own role tool. */
const ROLE_TOOL = Symbol.for('rolec.role-tool')

/** The prompt sections that are not named `tool:<name>` after one tool, and the tools they explain. */
const SECTION_TOOLS = new Map([
  ['context:file-reference', /^read$/],
  ['tool:cordis', /^cordis_/],
  ['tool:goal', /^(create|get|update)_goal$/],
  ['tool:jobs', /^job_/],
  ['tool:pty', /^terminal_/],
  ['tool:session-query', /^session_/],
  ['tools:code-only', /^run_code$/],
  ['tools:sdk', /^run_code$/],
])

/**
 * dsh scopes both hooks to the preset and looks them up on every use, so they also bind an agent
 * that switches to it and the children that inherit it. `tools.restrict()` on an agent does neither.
 *
 * @param {Context} ctx
 * @param {unknown} config `{ allow: [...] }` or `{ deny: [...] }`, and `leaf: true` to refuse the role tool by any name
 */
export function apply(ctx, config) {
  const { leaf, ...mask } = /** @type {{ leaf?: unknown }} */ (config ?? {})
  const admits = parseMask(mask)
  const preset = scopeOf(ctx)

  /** @type {(tool: string, agent?: Scope) => boolean} */
  const permits = (tool, agent) => {
    if (leaf !== undefined && ROLE_TOOL in (ctx.tools.get(tool, agent) ?? {})) return false
    return admits(tool) || (REPLY_TOOLS.has(tool) && ctx.tools.get(tool, agent) !== ctx.tools.get(tool, preset))
  }

  // Hiding is not enough: dsh runs a call to a tool that the model was never offered.
  ctx.tools.guard((call) =>
    permits(call.name, call.agent) ? undefined : `tool "${call.name}" is not available to this role`,
  )

  /** @type {Filter} */
  const hide = async (_assembly, { scope }, next) => {
    const assembly = await next()
    const tools = assembly.tools.filter((tool) => permits(tool.name, scope))
    const sections = assembly.sections.filter((section) => {
      const explained = explainedBy(section)
      return tools.some(explained) || !assembly.tools.some(explained)
    })
    return { ...assembly, tools, sections }
  }
  // First in the waterfall is last to see the result, after other listeners have added to it.
  ctx.on('system-prompt/assemble', hide, { prepend: true })
}

/**
 * Throws on anything but one list of names. That fails the mount, where a guess could widen the role.
 *
 * @param {object} config
 * @returns {(tool: string) => boolean} whether the mask lets a tool through
 */
function parseMask(config) {
  const [entry, ...extra] = Object.entries(config)
  const [kind, names] = entry ?? []
  if (extra.length > 0 || (kind !== 'allow' && kind !== 'deny')) {
    throw new Error('rolec-mask: config must have exactly one key, `allow` or `deny`')
  }
  if (!Array.isArray(names) || !names.every((tool) => typeof tool === 'string' && tool !== '')) {
    throw new Error(`rolec-mask: \`${kind}\` must be a list of tool names`)
  }
  const listed = new Set(names)
  if (kind === 'deny') return (tool) => tool !== CODE_TOOL && !listed.has(tool)
  if (listed.has(CODE_TOOL)) throw new Error(`rolec-mask: \`${CODE_TOOL}\` cannot be allowed, as it escapes any mask`)
  return (tool) => listed.has(tool)
}

/**
 * @param {Named} section
 * @returns {(tool: Named) => boolean} whether the section is guidance for a tool
 */
function explainedBy(section) {
  const family = SECTION_TOOLS.get(section.name)
  return (tool) => section.name === `tool:${tool.name}` || family?.test(tool.name) === true
}

/**
 * Reads the tag that dsh-scope keeps under a private symbol. Should a host rename it, lookups
 * fall back to the global scope, and only a preset row named like a reply tool goes unmasked.
 *
 * @param {Context} ctx
 * @returns {Scope | undefined}
 */
function scopeOf(ctx) {
  for (let layer = ctx; layer !== null; layer = Object.getPrototypeOf(layer)) {
    const tag = Object.getOwnPropertySymbols(layer).find((symbol) => symbol.description === 'dsh.scope')
    if (tag !== undefined) return Reflect.get(layer, tag)
  }
  return undefined
}
