// A starting point for a host's adapter: zeta's `routing` and `effort`. See docs/vendors.md.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

/**
 * @typedef {{provider: string, model: string}} Pair
 * @typedef {Pair & {efforts?: string[], defaultEffort?: string | null}} Model
 * @typedef {{models?: Model[], allowedRoutes?: Pair[], routes?: Record<string, Pair>,
 *   defaultRoute?: string | null}} Host
 * @typedef {Partial<Pair> & {route?: string}} Call
 * @typedef {{roots?: string[], role: string, host?: Host, call?: Call,
 *   caller: Pair & {effort?: string | null}}} Input
 * @typedef {{route?: string, inline?: Pair, effort?: string}} Role
 */

const HELLO = { protocol: 1, name: 'routing-example', version: '1.0' }
const CLAIMS = { dialects: ['zeta'], features: ['routing', 'effort'] }
const SCALE = { off: 0, minimal: 1, low: 2, medium: 3, high: 4, xhigh: 6, max: 7 }
const WEIGHTS = new Map(Object.entries(SCALE)) // zeta.effort.weights

class Rejected extends Error {}

// A real host uses its own loader in place of `scalar`, `mapping` and `loadRole`. These read only
// the shapes that routing needs, and check neither the YAML nor the other fields.

/** @param {string} source */
function scalar(source) {
  const quoted = /^\s*(?:"([^"]*)"|'([^']*)')/.exec(source)
  if (quoted) return quoted[1] ?? quoted[2]
  const plain = source.replace(/\s#.*/g, '').trim()
  return /^(~|null|Null|NULL|)$/.test(plain) ? undefined : plain
}

/** Each unindented key, with the source text of its value. @param {string} source */
function mapping(source) {
  const entries = source.matchAll(/^["']?([\w-]+)["']?:(.*(?:\n(?:[ \t#}].*)?$)*)/gm)
  return new Map(Array.from(entries, ([, key = '', value = '']) => [key, value]))
}

/** zeta.field.id-underscore, zeta.field.id-normalized @param {string} id */
const normalize = (id) => id.trim().toLowerCase().replaceAll('_', '-')

/** @param {string[]} roots @param {string} id @returns {Role} */
function loadRole(roots, id) {
  const fields = roots
    .flatMap((root) => readdirSync(root, { withFileTypes: true }).map((entry) => ({ root, entry })))
    .filter(({ entry }) => !entry.isDirectory() && /\.md$/i.test(entry.name))
    .map(({ root, entry }) => readFileSync(join(root, entry.name), 'utf8').replaceAll('\r\n', '\n'))
    .map((file) => mapping(/^---\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(file)?.[1] ?? ''))
    .findLast((keys) => normalize(scalar(keys.get('id') ?? '') ?? '') === id) // zeta.roster.later-wins
  /** zeta.field.text-trimmed @param {string} key */
  const text = (key, from = fields) => scalar(from?.get(key) ?? '')?.trim() || undefined
  if (!id || !fields || text('disabled') === 'true') throw new Rejected(`no role "${id}"`)

  // zeta.field.aliases, zeta.field.canonical-wins
  const effort = text('effort') ?? text('reasoningEffort') ?? text('model_reasoning_effort')
  const source = (fields.get('model') ?? '').replace(/\s#.*/g, '')
  if (!/^\s*\{|^\s*\n\s+\S+:\s/.test(source)) return { route: text('route') ?? text('model'), effort }
  // Flow or block: either way, one unindented entry to a line.
  const pair = mapping(source.replace(/\s*[{},\n]\s*/g, '\n'))
  const [provider, model] = [text('provider', pair), text('model', pair)]
  if (!provider || !model) throw new Rejected('half an inline model') // zeta.field.inline-model-shape
  return { route: text('route'), inline: { provider, model }, effort }
}

/** @param {Pair} a @param {Pair} b */
const same = (a, b) => a.provider === b.provider && a.model === b.model

/** @param {string} name @param {Host} host @returns {Pair | undefined} */
function lookUp(name, { routes = {}, allowedRoutes = [], models = [] }) {
  if (Object.hasOwn(routes, name)) return routes[name] // zeta.route.alias
  const [provider = '', ...rest] = name.split('/') // zeta.route.first-slash
  /** @param {Pair} pair */
  const matches = (pair) => (rest.length ? same(pair, { provider, model: rest.join('/') }) : pair.model === name)
  // The catalog is searched behind an active list too: a model that the list lacks must reach
  // zeta.route.gate, and not fall back to the inline model.
  const [found, ...others] = (allowedRoutes.some(matches) ? allowedRoutes : models).filter(matches)
  if (found && others.some((pair) => !same(pair, found))) {
    throw new Rejected(`several providers have "${name}"`) // zeta.route.ambiguous
  }
  return found
}

/** The pair that is named, or undefined. @param {Role} role @param {Call} call @param {Host} host */
function choose(role, { route, provider, model }, host) {
  if (provider || model) {
    // zeta.route.call-half-pair, zeta.route.call-pair-gate
    if (!provider || !model) throw new Rejected('a call needs both provider and model')
    if (!host.allowedRoutes?.length) throw new Rejected('model selection is off')
    return { provider, model }
  }
  const inline = route ? undefined : role.inline // zeta.route.call-alias
  const name = route || role.route || (inline ? undefined : host.defaultRoute) // zeta.route.default
  if (!name) return inline
  const pair = lookUp(name, host) ?? inline // zeta.route.inline-last, zeta.route.inline-fallback
  if (!pair) throw new Rejected(`no route "${name}"`) // zeta.route.unknown
  return pair
}

/** The level that the child runs at. @param {string} word @param {string[]} levels */
function fit(word, levels) {
  if (levels.includes(word)) return word // zeta.effort.offered, zeta.effort.other-word
  /** zeta.effort.letter-case @param {string} level */
  const weight = (level) => WEIGHTS.get(level.toLowerCase()) ?? Number.NaN
  /** @param {string} level */
  const distance = (level) => Math.abs(weight(level) - weight(word))
  const [nearest] = levels
    .filter((level) => !Number.isNaN(distance(level))) // both must be on the scale
    .sort((a, b) => distance(a) - distance(b) || weight(b) - weight(a)) // zeta.effort.tie
  if (!nearest) throw new Rejected(`no level for "${word}"`) // zeta.effort.no-levels
  return nearest
}

/** @param {Input} input */
function resolve({ roots = [], role: id, caller, call = {}, host = {} }) {
  const role = loadRole(roots, normalize(id))
  const named = choose(role, call, host)
  const { provider, model } = named ?? caller // zeta.route.inherit
  let effective = caller.effort ?? null // zeta.effort.not-applied, zeta.effort.omitted
  if (named) {
    const { models = [], allowedRoutes = [] } = host
    const entry = models.find((pair) => same(pair, named))
    if (!entry) throw new Rejected(`no model ${provider}/${model}`) // zeta.route.preflight
    if (allowedRoutes.length && !allowedRoutes.some((pair) => same(pair, named))) {
      throw new Rejected(`${provider}/${model} is not allowed`) // zeta.route.gate
    }
    if (role.effort) effective = fit(role.effort, entry.efforts ?? [])
    else if (!same(named, caller)) effective = entry.defaultEffort ?? null
  }
  const effort = { requested: role.effort ?? null, effective }
  return { route: { provider, model }, inherited: !named, effort }
}

/** @param {{op: string, seq: number, dialect: string, input: Input}} request */
function answer({ op, seq, dialect, input }) {
  if (op === 'hello') return { ...HELLO, ...CLAIMS }
  if (op !== 'resolve' || dialect !== 'zeta') return { seq, status: 'unsupported' }
  try {
    return { seq, status: 'ok', output: resolve(input) }
  } catch (error) {
    // A bug must crash. As `rejected`, it would pass every case that expects a refusal.
    if (!(error instanceof Rejected)) throw error
    return { seq, status: 'rejected', message: error.message }
  }
}

// stdout carries replies only: log to stderr.
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))))
}
