// A scratch home for a real dsh of any version.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export const REPOSITORY = join(import.meta.dirname, '../..')

/** What the mask's guard answers, as opposed to the host's answer to a tool that is not mounted. */
export const REFUSED = /is not available to this role/

const roots = []
process.once('exit', () => {
  for (const root of roots) rmSync(root, { recursive: true, force: true })
})

/** A home and a workspace. Programs run in it inherit nothing from the environment but PATH. */
export class ScratchHome {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'rolec-real-host-')))
  workspace = this.path('workspace')
  profile = this.path('.dsh/profiles/web')
  env = {
    PATH: process.env.PATH,
    HOME: this.root,
    DSH_HOME: this.path('.dsh'),
    DSH_TELEMETRY_DISABLED: '1',
    DSH_TELEMETRY_MODE: 'DISABLED',
    NODE_NO_WARNINGS: '1',
    npm_config_update_notifier: 'false',
  }

  constructor() {
    mkdirSync(this.workspace)
    roots.push(this.root)
  }

  path(...parts) {
    return join(this.root, ...parts)
  }

  write(file, content) {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  /** Returns `status`, `stdout` and `stderr`, whatever they are. */
  attempt(program, args, options = {}) {
    const defaults = { cwd: this.workspace, env: this.env, timeout: 120_000, maxBuffer: 2 ** 26, encoding: 'utf8' }
    const result = spawnSync(program, args, { ...defaults, ...options })
    if (result.error) throw result.error
    return result
  }

  /** Returns stdout, and throws with stderr unless the program exits with 0. */
  run(program, ...args) {
    const { status, stdout, stderr } = this.attempt(program, args)
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`)
    return stdout
  }

  rolec(...args) {
    return this.run(rolecPath(), ...args)
  }
}

export function rolecPath() {
  if (process.env.ROLEC === undefined) throw new Error('ROLEC is not set; use the `run` script beside the tests')
  return process.env.ROLEC
}
