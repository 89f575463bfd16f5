// Written by rolec. Reads roster.json, which holds every decision about the roles.
import { readFile, stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'

/**
 * @typedef {object} Roster
 * @property {number} version
 * @property {ToolSchema[]} tools The role tool, unless there is no role.
 * @property {{ name: string, description: string, request: string }[]} commands
 * @property {number} maxDepth
 * @property {Record<'omitted' | 'true' | 'false', CallKind>} callKinds By the call's `run_in_background`.
 * @property {Parent[]} parents
 * @property {{ name: string, configs: unknown[] }[]} hostRows The settings that these plugins had in the profile.
 * @property {Role[]} roles
 * @property {boolean} mountsAllAtStart Otherwise a preset is mounted when it is first used.
 * @property {{ id: string, name: string, description: string, plugins: unknown[] }[]} presets
 *
 * @typedef {'foreground' | 'continuable' | 'job'} CallKind
 * @typedef {{ type: string, enum?: string[] }} Parameter
 * @typedef {{ properties: Record<string, Parameter>, required: string[] }} Parameters
 * @typedef {{ name: string, description: string, parameters: Parameters }} ToolSchema
 * @typedef {{ id: string, presets: { parent: string, id: string, usesHostRows: boolean }[], routings: Routing[] }} Role
 *
 * @typedef {object} Parent
 * @property {string} id
 * @property {boolean} isPreset False when it stands for a profile whose agents run on no preset.
 * @property {{ id: string, plugins: unknown[] }[]} presets Its own and those that it leads to, as they were compiled.
 *
 * @typedef {object} Routing What a call runs on.
 * @property {{ route?: string, provider?: string, model?: string }} call The arguments that this is the answer to.
 * @property {import('./dsh.d.ts').AgentOptions} [options] Left out, the child runs on its caller's route.
 * @property {string} [note] For the call's result.
 * @property {string} [refusal] Why the call must not run.
 */

const VERSION = 1

export const ROSTER_FILE = fileURLToPath(new URL('roster.json', import.meta.url))

/** A text that changes whenever the file does. */
export function stampOfRoster() {
  return stat(ROSTER_FILE, { bigint: true }).then(
    ({ ino, ctimeNs, size }) => `${ino} ${ctimeNs} ${size}`,
    (error) => String(error),
  )
}

/** @returns {Promise<Roster>} */
export async function readRoster() {
  const text = await readFile(ROSTER_FILE, 'utf8').catch((error) => {
    throw error.code === 'ENOENT' ? new Error('the roles have been removed') : error
  })
  const roster = JSON.parse(text)
  if (roster.version !== VERSION) throw new Error(`another version of rolec wrote ${ROSTER_FILE}; restart dsh`)
  return roster
}
