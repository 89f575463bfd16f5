// The dsh on PATH, run in a home of its own.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ScratchHome } from '../support/home.mjs'
import { startModel } from './model.mjs'

export const SWITCHED_OFF = [
  // These could reach beyond this machine.
  'account-controller',
  'deepseek-account',
  'llm-deepseek-account',
  'session-telemetry-otel',
  'web-deepseek-api',
  'web-fetch-http',
  'web-search-deepseek',
  // This asks the model something of its own.
  'session-title-llm',
  // The Python build lacks what these import.
  'office-to-pdf',
  'workspace-controller',
]

export class Home extends ScratchHome {
  dumpConfig(...args) {
    return this.run('dsh', '--profile', 'web', ...args, '--dump-config')
  }

  /** Replaces the user's own patch of the web profile. */
  patchProfile(items) {
    this.dumpConfig()
    return this.write(join(this.profile, 'cordis.patch.yml'), JSON.stringify(items))
  }
}

/** Runs inside dsh, through the services that the Web client calls. */
async function takeTurn(ctx, { sessionId, cwd, preset, from, route, text, isCommand }) {
  if (preset !== undefined) await ctx.sessionController.create({ sessionId, cwd, agentPreset: from ?? preset })
  // This also loads a stored session, and saves the model as the default, so every turn selects one.
  await ctx.sessionController.selectModel({ sessionId, ...route })
  const agent = ctx.agents.get(sessionId)
  if (from !== undefined) await ctx.agentPresets.select(agent, preset)

  let failure
  const stopListening = ctx.on('session/event', (session, { type, data }) => {
    if (session === agent.session && type === 'turn/end') failure ??= data.reason.error
  })
  if (isCommand) {
    const ran = await ctx.commands.execute(agent, text, [], new AbortController().signal)
    if (ran?.result.kind !== 'success') throw new Error(ran?.result.text ?? 'there is no such command')
  } else {
    const content = [{ type: 'text', text }]
    agent.followup({ id: crypto.randomUUID(), role: 'user', source: { kind: 'user' }, content })
  }
  // A child that ends wakes its parent, which can start another.
  do await agent.whenIdle()
  while ((await ctx.subagents.waitForChildren(agent)) || agent.status !== 'idle')
  stopListening()
  if (failure !== undefined) throw new Error(`the turn failed: ${failure.message}`)
}

/**
 * Boots the web profile, with `patches` on top of it. It has no sandbox and asks for no approval, so only
 * what rolec wrote stands between a scripted call and the workspace.
 */
export async function startHost(home, { patches = [], env = {} } = {}) {
  const model = await startModel()
  const overlay = [
    ...SWITCHED_OFF.map((id) => ({ id, disabled: true })),
    { insert: [{ id: 'rolec-test-remote', name: join(import.meta.dirname, 'remote.mjs') }] },
    ...patches,
  ]
  const patch = home.write(home.path('test.patch.yml'), JSON.stringify(overlay))
  const mock = { DEEPSEEK_API_KEY: 'unused', DEEPSEEK_BASE_URL: model.url }
  const dsh = spawn('dsh', ['--profile', 'web', '--patch', patch, '--host', '127.0.0.1', '--port', '0', '--no-open'], {
    cwd: home.workspace,
    env: { ...home.env, ...mock, DSH_PERMISSION_MODE: 'danger-full-access', ...env },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })

  const exited = once(dsh, 'exit').finally(model.stop)
  const crashed = exited.then(([code, signal]) => Promise.reject(new Error(`dsh exited with ${signal ?? code}`)))
  const [{ defaultRoute }] = await Promise.race([once(dsh, 'message'), crashed])
  const waiting = []
  dsh.on('message', (reply) => waiting[reply.id](reply))

  /** Runs `action(ctx, ...args)` inside dsh. It is sent as text, so it sees none of the test's variables. */
  async function evaluate(action, ...args) {
    const reply = new Promise((resolve) => dsh.send({ id: waiting.push(resolve) - 1, source: String(action), args }))
    const { value, error } = await Promise.race([reply, crashed])
    if (error !== undefined) throw new Error(error)
    return value
  }

  return {
    defaultRoute,
    evaluate,
    script: model.script,

    /** A call to `write` for a script, and a way to see on disk whether it ran. */
    writeAttempt() {
      const file = join(home.workspace, `${randomUUID()}.txt`)
      return { file, call: ['write', { file_path: file, content: 'written\n' }], wrote: () => existsSync(file) }
    },

    /**
     * Runs a turn of a new agent on `preset`, and all that it starts, and returns its conversation.
     * With `from`, the agent is created on that preset and then switched. With no preset, `sessionId` is continued.
     * With `command`, the prompt goes through that slash command.
     */
    async turn(preset, { calls, from, route, command, sessionId = randomUUID() } = {}) {
      const conversation = model.script(calls)
      const text = command === undefined ? conversation.prompt : `/${command} ${conversation.prompt}`
      const place = { sessionId, cwd: home.workspace, preset, from }
      await evaluate(takeTurn, { ...place, route: { ...defaultRoute, ...route }, text, isCommand: Boolean(command) })
      return conversation
    },

    async stop(signal = 'SIGKILL') {
      dsh.kill(signal)
      await exited
    },
  }
}
