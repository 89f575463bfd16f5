// Written by rolec. A dsh plugin that holds every agent on one preset to the policy's `max-effort`.
// rolec checks each role's effort when it compiles. A later setting, a resumed child or a user's pick can still raise it.

/** @import { Context } from './dsh.d.ts' */

export const name = 'rolec-effort'
export const inject = ['llm']

/**
 * @param {Context} ctx
 * @param {{ limit: string, levels: string[] }} config `levels` are those within the limit.
 */
export function apply(ctx, { limit, levels }) {
  /** @type {Parameters<Context['on']>[1]} */
  const confirm = async ({ signal }, next) => {
    const request = await next()
    const { reasoning } = await ctx.llm.resolveModelInfo(request.provider, request.model, signal)
    const chosen = request.reasoningEffort ?? reasoning?.defaultEffort
    // With none chosen, the provider may take any of the model's levels.
    const possible = chosen === undefined ? (reasoning?.efforts.map(({ id }) => id) ?? []) : [chosen]
    const effort = possible.find((level) => !levels.includes(level.toLowerCase()))
    if (effort === undefined) return request
    const reason = `this role may not run at the effort "${effort}", as the policy's max-effort is "${limit}"`
    // dsh tells a child's caller only that it failed.
    process.stderr.write(`rolec: ${reason}\n`)
    throw new Error(reason)
  }
  // First in the waterfall is last to see the result, after the session's own choice of model.
  ctx.on('agent/request', confirm, { prepend: true })
}
