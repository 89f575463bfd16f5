// Written by rolec. Starts a role's child, in the foreground or the background.

/** @import { Activation, Agent, AgentOptions, ChildResult, Context } from './dsh.d.ts' */
/** @import { CallKind } from './roster.mjs' */

/** @typedef {{ label: string, prompt: string, preset: string, options?: AgentOptions, maxDepth: number }} Child */

/** The one provider that can put a child on a preset of its own. */
const PROVIDER = 'spawn'

/**
 * @param {Context} ctx
 * @param {CallKind} kind
 * @param {Child} child
 * @param {{ agent: Agent, signal: AbortSignal }} caller
 * @returns {Promise<string>} the call's result
 */
export async function runChild(ctx, kind, { label, prompt, preset, options, maxDepth }, { agent, signal }) {
  // An older dsh would ignore the preset, and with it the mask.
  if (ctx.subagents.getProvider(PROVIDER)?.capabilities.agentPreset !== true) {
    throw new Error(`this dsh has no "${PROVIDER}" provider that can start a child on a preset`)
  }
  const activation = await ctx.subagents.startActivation({
    provider: PROVIDER,
    label,
    signal,
    delivery: kind === 'continuable' ? 'parent' : 'caller',
    request: {
      parent: agent,
      prompt: [{ type: 'text', text: prompt }],
      agentPreset: preset,
      agentOptions: options,
      maxDepth,
    },
  })
  if (kind === 'continuable') return `started subagent ${activation.childId}`
  if (kind === 'job') return `started background job ${await asJob(ctx, activation, label, agent)}`
  return finalText(await settled(activation, signal))
}

/**
 * Waits for the child, and stops it on `signal`. dsh itself heeds that signal only while the child starts.
 *
 * @param {Activation} activation
 * @param {AbortSignal} signal
 */
async function settled(activation, signal) {
  const stop = () => activation.dispose().catch(() => {})
  signal.addEventListener('abort', stop)
  try {
    signal.throwIfAborted()
    return await activation.result
  } finally {
    signal.removeEventListener('abort', stop)
    await stop()
  }
}

/**
 * @param {Context} ctx
 * @param {Activation} activation
 * @param {string} label
 * @param {Agent} owner
 */
async function asJob(ctx, activation, label, owner) {
  const killed = new AbortController()
  const outcome = async () => {
    try {
      return { status: 'completed', result: finalText(await settled(activation, killed.signal)) }
    } catch (error) {
      return killed.signal.aborted ? { status: 'killed' } : { status: 'failed', detail: String(error) }
    }
  }
  try {
    const jobs = ctx.get('jobs')
    if (jobs === undefined) throw new Error('this dsh runs no background jobs')
    const run = () => ({ cancel: () => killed.abort(), done: outcome() })
    return jobs.start({ kind: 'subagent', label, owner: owner.id, run })
  } catch (error) {
    await activation.dispose()
    throw error
  }
}

/** @param {ChildResult} result */
function finalText({ stopReason, output, diagnostic }) {
  const text = output.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n')
  if (stopReason === 'completed') return text
  const parts = [`the child did not finish: ${diagnostic ?? stopReason}`, text && `Its last text was:\n${text}`]
  throw new Error(parts.filter(Boolean).join('\n'))
}
