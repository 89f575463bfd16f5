// Written by rolec. Finds the parent that a caller's roles were compiled for, and checks that it is still the same.
import { isDeepStrictEqual } from 'node:util'

/** @import { Context } from './dsh.d.ts' */
/** @import { Roster } from './roster.mjs' */

const COMPILE_AGAIN = 'the user must run `rolec install`, or `rolec compile --emit plugin`, again'
const NOT_IN_DUMP = "If it comes from `--patch` or an included file, it must first move into the profile's own patch."

/**
 * @param {Context} ctx
 * @param {string | undefined} preset The caller's, if it has one.
 * @param {Roster} roster
 * @returns {string} the parent's id
 */
export function unchangedParent(ctx, preset, { parents }) {
  const parent = parents.find(({ id, isPreset }) => (preset === undefined ? !isPreset : id === preset))
  if (parent === undefined) {
    const compiled = parents.map(({ id }) => `"${id}"`).join(', ')
    const advice = `to add it, ${COMPILE_AGAIN} with it among the parents`
    throw new Error(`the roles were compiled for the preset ${compiled}, and not for "${preset ?? ''}"; ${advice}`)
  }
  for (const { id, plugins } of parent.presets) {
    // `readDocument` gives the same rows, but as YAML, which this plugin has no parser for.
    const live = ctx.agentPresets.definitions.get(id)?.config.plugins
    // No child can start on a preset that is absent.
    if (isSame(live, plugins) || (live === undefined && id !== parent.id)) continue
    throw new Error(`the preset "${id}" has changed since the roles were compiled; ${COMPILE_AGAIN}. ${NOT_IN_DUMP}`)
  }
  return parent.id
}

/**
 * For a role that could call the tool of any of the host's own delegation rows.
 *
 * @param {Context} ctx
 * @param {Roster} roster
 */
export function confirmHostRows(ctx, { hostRows }) {
  for (const entry of ctx.loader.entries()) {
    const { id, name, config } = entry.options
    const compiled = hostRows.find((row) => row.name === name)?.configs
    if (compiled === undefined || entry.disabled || compiled.some((known) => isSame(config, known))) continue
    throw new Error(`the row "${id}" has changed since the roles were compiled; ${COMPILE_AGAIN}. ${NOT_IN_DUMP}`)
  }
}

/**
 * @param {unknown} live
 * @param {unknown} compiled
 */
function isSame(live, compiled) {
  return isDeepStrictEqual(asJson(live), asJson(compiled))
}

/**
 * JSON has no infinity, so rolec writes one as an expression.
 *
 * @param {unknown} rows
 */
function asJson(rows) {
  /** @type {(key: string, value: unknown) => unknown} */
  const replace = (_key, value) =>
    typeof value === 'number' && !Number.isFinite(value) ? { __jsExpr: String(value) } : value
  return JSON.parse(JSON.stringify(rows ?? null, replace))
}
