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
    const { reasoningEffort: effort } = await ctx.llm.resolveCallConfig(request, signal)
    if (effort === undefined || levels.includes(effort.toLowerCase())) return request
    throw new Error(`this role may not run at the effort "${effort}", as the policy's max-effort is "${limit}"`)
  }
  // First in the waterfall is last to see the result, after the session's own choice of model.
  ctx.on('agent/request', confirm, { prepend: true })
}
