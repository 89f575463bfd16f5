// Written by rolec. A dsh plugin that serves compiled roles: their presets, the role tool and the slash commands.
// It decides nothing. It checks a call's arguments and looks the answers up in roster.json.
import { unwatchFile, watchFile } from 'node:fs'
import { roleTool } from './call.mjs'
import { slashCommand } from './command.mjs'
import { Registrations } from './registrations.mjs'
import { ROSTER_FILE, readRoster, stampOfRoster } from './roster.mjs'
import { readUsed, recordUse } from './used.mjs'

/** @import { Context, Disposer } from './dsh.d.ts' */
/** @import { Roster } from './roster.mjs' */

export const name = 'rolec-roles'
export const inject = ['agentPresets', 'llm', 'loader', 'subagents', 'tools']

/** How soon the model and the input box hear of a new roster. A call does not wait for this. */
const POLL_MS = 200

/** @param {Context} ctx */
export async function apply(ctx) {
  const server = new RoleServer(ctx, await readUsed())
  const refresh = () => void server.current().catch(() => {})
  ctx.effect(() => {
    watchFile(ROSTER_FILE, { interval: POLL_MS, persistent: false }, refresh)
    return () => {
      unwatchFile(ROSTER_FILE, refresh)
      return server.close()
    }
  })
  ctx.inject(['commands'], (scope) => scope.effect(() => server.serveCommands(scope)))
  // A stored child resumes only if its preset is there, so dsh must not finish starting before this.
  await server.current().catch(() => {})
}

/** Keeps what dsh has registered in step with roster.json. */
class RoleServer {
  #ctx
  #presets
  #tool
  #used
  /** @type {Registrations<Roster['commands'][number]> | undefined} */
  #commands
  /** @type {Roster | Error} */
  #roster = new Error('the roles have not been read')
  #stamp = ''
  #isClosed = false
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve()
  /**
   * The parent of every role preset since dsh started, as an agent can outlive its role.
   *
   * @type {Map<string, string>}
   */
  #parents = new Map()

  /**
   * @param {Context} ctx
   * @param {Set<string>} used
   */
  constructor(ctx, used) {
    this.#ctx = ctx
    this.#used = used
    this.#presets = new Registrations((/** @type {Roster['presets'][number]} */ preset) =>
      ctx.agentPresets.register(preset),
    )
    this.#tool = new Registrations((/** @type {Roster['tools'][number]} */ schema) =>
      ctx.tools.register(roleTool(ctx, schema, this)),
    )
  }

  /** The roster as it is on disk now. */
  current() {
    return this.#inTurn(async () => {
      const stamp = await stampOfRoster()
      if (stamp !== this.#stamp && !this.#isClosed) {
        this.#stamp = stamp
        await this.#load()
      }
      if (this.#roster instanceof Error) throw this.#roster
      return this.#roster
    })
  }

  /** @param {string} preset */
  mount(preset) {
    return this.#inTurn(async () => {
      if (this.#roster instanceof Error) throw this.#roster
      // A small roster may grow, so each use is recorded, but only a large one is the worse for a failure.
      const isLarge = !this.#roster.mountsAllAtStart
      if (!this.#used.has(preset)) {
        this.#used.add(preset)
        await recordUse(preset).catch((error) => isLarge && report(`a child may not resume later: ${error.message}`))
      }
      await this.#updatePresets(this.#roster)
    })
  }

  /**
   * A role that delegates starts from its own parent, so personas never stack.
   *
   * @param {string} [preset]
   */
  originalOf(preset) {
    return preset && (this.#parents.get(preset) ?? preset)
  }

  /**
   * @param {Context} scope
   * @returns {Disposer}
   */
  serveCommands(scope) {
    const commands = new Registrations((/** @type {Roster['commands'][number]} */ command) =>
      scope.commands.register(slashCommand(command)),
    )
    this.#commands = commands
    this.#inTurn(() => this.#updateCommands())
    return () => {
      if (this.#commands === commands) this.#commands = undefined
    }
  }

  close() {
    this.#isClosed = true
    return this.#inTurn(() => this.#withdraw(new Error('the roles were removed')))
  }

  async #load() {
    try {
      const roster = await readRoster()
      for (const { presets } of roster.roles) for (const { id, parent } of presets) this.#parents.set(id, parent)
      throwFirst(await this.#tool.update(roster.tools))
      await this.#updatePresets(roster)
      this.#roster = roster
    } catch (error) {
      const failure = new Error(`no role can run: ${messageOf(error)}`)
      report(failure.message)
      await this.#withdraw(failure)
    }
    await this.#updateCommands()
  }

  /**
   * The old roles may be wider than the new ones, so none stays. The tool does, to give the reason.
   *
   * @param {Error} reason
   */
  async #withdraw(reason) {
    this.#roster = reason
    await this.#presets.update([])
  }

  /**
   * Throws if another plugin has one of the ids, since its preset must never pass for the role's.
   *
   * @param {Roster} roster
   */
  async #updatePresets({ presets, mountsAllAtStart }) {
    const wanted = presets.filter(({ id }) => mountsAllAtStart || this.#used.has(id))
    throwFirst(await this.#presets.update(wanted))
  }

  async #updateCommands() {
    const clashes = await this.#commands?.update(this.#roster instanceof Error ? [] : this.#roster.commands)
    for (const clash of clashes ?? []) this.#ctx.logger.warn(`rolec: a role has no command: ${messageOf(clash)}`)
  }

  /**
   * Runs one change at a time.
   *
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const result = this.#queue.then(work)
    this.#queue = result.catch(() => {})
    return result
  }
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}

/**
 * Writes to the terminal, where dsh itself reports a plugin that it cannot load.
 *
 * @param {string} message
 */
function report(message) {
  process.stderr.write(`rolec: ${message}\n`)
}

/** @param {unknown[]} errors */
function throwFirst(errors) {
  if (errors.length > 0) throw errors[0]
}
