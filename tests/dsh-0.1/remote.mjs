// A dsh plugin that runs inside the host and takes one turn for each IPC message from the test.
import { randomUUID } from 'node:crypto'
import { installModelSelection } from '@deepseek-ai/dsh-agent'
import { createUserMessage } from '@deepseek-ai/dsh-llm'

export const name = 'rolec-test-remote'
export const inject = ['agents', 'agentPresets', 'agentDefaultModel']

export function apply(ctx) {
  process.on('message', async (order) => {
    try {
      await takeTurn(ctx, order)
      process.send({ id: order.id })
    } catch (error) {
      process.send({ id: order.id, error: error.message })
    }
  })
  // A test that is killed must not leave a host behind.
  process.on('disconnect', () => process.exit(1))
  // Not awaited: the loader is itself waiting for this plugin.
  ctx
    .get('loader')
    .await()
    .then(() => process.send({ model: ctx.agentDefaultModel.currentSelection().model }))
}

async function takeTurn(ctx, { preset, from, prompt }) {
  const agent = await createAgent(ctx, from ?? preset)
  // The call behind the Web preset picker.
  if (from !== undefined) await ctx.agentPresets.recompose(agent.ctx, preset)

  agent.followup(createUserMessage({ source: { kind: 'user' }, content: [{ type: 'text', text: prompt }] }))
  await agent.whenIdle()

  const { reason } = agent.session.events.find((event) => event.type === 'turn/end').data
  if (reason.kind !== 'completed') throw new Error(`the turn did not complete: ${JSON.stringify(reason)}`)
}

async function createAgent(ctx, agentPreset) {
  const current = ctx.agentDefaultModel.currentSelection()
  const handle = await ctx.agents.create({
    sessionId: randomUUID(),
    agentOptions: { provider: current.provider, model: current.model },
    meta: { agentPreset, cwd: process.cwd() },
    async setup(scope) {
      installModelSelection(scope, { current })
      await ctx.agentPresets.mount(scope, agentPreset)
    },
  })
  await handle.agent.whenIdle()
  return handle.agent
}
