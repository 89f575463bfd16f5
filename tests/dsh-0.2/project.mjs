// A project of roles in a scratch home, and the calls that start them.
import { join } from 'node:path'
import { writeRole } from '../support/roles.mjs'
import { Home } from './host.mjs'

export class Project extends Home {
  roles = join(this.workspace, 'roles')

  constructor(roles = [], settings = '') {
    super()
    this.configure(settings)
    for (const role of roles) this.save(role)
  }

  configure(settings) {
    this.write(join(this.workspace, 'rolec.toml'), settings)
  }

  save(role) {
    return writeRole(this, this.roles, role)
  }
}

/** A call of the role tool that hands `child` its script, in the foreground unless `args` say otherwise. */
export function delegate(role, child, args = {}) {
  return ['delegate', { role, description: 'Play a script', prompt: child.prompt, run_in_background: false, ...args }]
}

/** The same call, as an agent must make it that has only `run_code`. */
export function throughCode([tool, input]) {
  return ['run_code', { description: 'Call a tool', code: `return await tools.${tool}(${JSON.stringify(input)})` }]
}

/** Has a new agent on `standard` start a role, and returns the child's conversation with the call's `result`. */
export async function runRole(host, role, { calls, ...args } = {}) {
  const child = host.script(calls)
  const turn = await host.turn('standard', { calls: [delegate(role, child, args)] })
  return Object.assign(child, { result: turn.results[0] })
}

/** A script's step that never comes, which keeps its agent running. */
export const forever = () => new Promise(() => {})
