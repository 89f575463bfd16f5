// A dsh plugin that runs each function that the test sends it, inside the host.
export const name = 'rolec-test-remote'
export const inject = [
  'agentDefaultModel',
  'agentPresets',
  'agents',
  'commands',
  'llm',
  'sessionController',
  'subagents',
  'tools',
]

export function apply(ctx) {
  process.on('message', async ({ id, source, args }) => {
    try {
      process.send({ id, value: await new Function(`return ${source}`)()(ctx, ...args) })
    } catch (error) {
      process.send({ id, error: error.message })
    }
  })
  // A test that is killed must not leave a host behind.
  process.on('disconnect', () => process.exit(1))
  // Not awaited: the loader is itself waiting for this plugin.
  ctx
    .get('loader')
    .await()
    .then(() => process.send({ defaultRoute: ctx.agentDefaultModel.currentSelection() }))
}
