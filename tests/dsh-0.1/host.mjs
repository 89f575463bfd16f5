// The installed dsh, run in a home of its own.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ScratchHome } from '../support/home.mjs'
import { startModel } from './model.mjs'

const DSH_PACKAGE = join(import.meta.dirname, 'node_modules/@deepseek-ai/dsh')
const DSH = join(DSH_PACKAGE, 'lib/bin.js')

export function stockPreset(id) {
  return join(DSH_PACKAGE, 'config/agent-presets', id)
}

export class Home extends ScratchHome {
  presets = this.path('.dsh/.agent-presets')

  dumpConfig(...args) {
    return this.run(process.execPath, DSH, '--profile', 'web', ...args, '--dump-config')
  }
}

/** Boots the web profile. `patches` are layered on top of it. */
export async function startHost(home, { patches = [] } = {}) {
  const model = await startModel()
  const overlay = [
    // It would send the model a second request for every prompt.
    { id: 'session-title-llm', disabled: true },
    { insert: [{ id: 'rolec-test-remote', name: join(import.meta.dirname, 'remote.mjs') }] },
    ...patches,
  ]
  const patch = home.write(home.path('test.patch.yml'), JSON.stringify(overlay))
  const args = [DSH, '--profile', 'web', '--patch', patch, '--host', '127.0.0.1', '--port', '0', '--no-open']
  const mock = { DEEPSEEK_API_KEY: 'unused', DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }
  const dsh = spawn(process.execPath, args, {
    cwd: home.workspace,
    env: { ...home.env, ...mock },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })

  const exited = once(dsh, 'exit').finally(model.stop)
  const crashed = exited.then(([code, signal]) => Promise.reject(new Error(`dsh exited with ${signal ?? code}`)))
  const [ready] = await Promise.race([once(dsh, 'message'), crashed])

  const waiting = []
  dsh.on('message', (reply) => waiting[reply.id](reply))
  let files = 0

  return {
    model: ready.model,
    script: model.script,

    /** A call to `write` for a script, and a way to see on disk whether it ran. */
    writeAttempt() {
      const file = join(home.workspace, `${dsh.pid}-${files++}.txt`)
      return { call: ['write', { file_path: file, content: 'written\n' }], wrote: () => existsSync(file) }
    },

    /** Runs one turn of a new agent on `preset`. With `from`, it is created on that preset and then switched. */
    async turn(preset, { from, calls = [] } = {}) {
      const conversation = model.script(calls)
      const reply = new Promise((resolve) => {
        dsh.send({ id: waiting.push(resolve) - 1, preset, from, prompt: conversation.prompt })
      })
      const { error } = await Promise.race([reply, crashed])
      if (error !== undefined) throw new Error(error)
      return conversation
    },

    async stop() {
      dsh.kill('SIGKILL')
      await exited
    },
  }
}
