// Frontmatter that rolec passes must be read the same by `yaml`, the parser that the hosts use.
//
//   node tests/yaml/differential.mjs PATH_TO_ROLEC
//
// ROLEC_TEST_SEED picks another set of generated files, and ROLEC_TEST_COUNT says how many.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'yaml'
import { Generator } from './generate.mjs'

assert(process.argv[2], 'usage: node tests/yaml/differential.mjs PATH_TO_ROLEC')
const ROLEC = resolve(process.argv[2])
const SEED = Number(process.env.ROLEC_TEST_SEED ?? 1)
const COUNT = Number(process.env.ROLEC_TEST_COUNT ?? 3000)
const BATCH = 3000

/** Each must turn up in files that pass, and in files that `yaml` refuses. */
const FORMS = `tab, CRLF, odd space, wrong indentation, blank line, comment, literal block, folded block, quoted,
  several lines, flow, block list, block mapping, typed, anchor, alias, tag, document marker, long key`.split(/,\s+/)

/** Valid forms that people write, which no rule may catch by accident. */
const ORDINARY = [
  'when:\tone',
  'when: one\ttwo\t',
  'when: one\u00a0two\u3000three',
  'when: one\u00a0',
  'when: one\r\nallow:\r\n  - read\r',
  'when: >\r\n  one\r\n\r\n  two\r',
  'when: one\t# note\n# note\n  # note\nallow: [read,\tgrep] # note',
  'when: one\n\n  \n\t\n\t# note\nallow:\n-\tread',
  'when: one\n  two\n\n  three',
  'when:\n  one\n  two',
  'when: "one\n  two\n\n  three \\\n  four"',
  "when: 'it''s: #1'",
  'when: |\n  code:\n  \tindented with a tab\n  \t\n    and spaces\n\n  # no comment\nallow: [read]',
  'when: >-\n  one\n  \n  two\n  \nallow: [read]',
  'when: |+\n  one\n\nallow: [read]',
  'when: |2\n    one\n  two',
  'when: one\nallow: [\n  read, # note\n  grep,\n]',
  'when: one\nallow:\n  # note\n  - read\n\n  - grep',
  'when: one\nallow: [\n  read\n# grep\n]',
  'when: one\nteam:\n- "one\n  two"\n- [a,\n  b]',
  'when: &text one\ndescription: *text',
  'when: !!str 12\ndelegation: !!bool false',
  'when: one\nteam:\n  - name: a\n    size: 2\n    tags: {"x":1, y: [2.5, null]}\n  - - nested\n  -',
  'when: one\nteam: {1: a, true: b, "": c}',
  'when: one\n...',
]

/** @param {string} folder @param {string[]} options @param {string} [input] */
function rolec(folder, options, input) {
  const run = spawnSync(ROLEC, options, { cwd: folder, input, encoding: 'utf8', maxBuffer: 2 ** 30 })
  assert(run.status === 0 || run.status === 1, `rolec ${options[0]} failed: ${run.error ?? run.stderr}`)
  return run.stdout
}

/**
 * rolec's reading of each frontmatter, or undefined where it finds an error.
 * @param {string[]} frontmatters
 */
function readWithRolec(frontmatters) {
  const folder = mkdtempSync(join(tmpdir(), 'rolec-yaml-'))
  try {
    const files = frontmatters.map((text, at) => ({ path: `roles/r${at}.md`, text: `---\n${text}---\nBody\n` }))
    mkdirSync(join(folder, 'roles'))
    writeFileSync(join(folder, 'rolec.toml'), '[lint]\nunknown-key = "off"\n')
    for (const { path, text } of files) writeFileSync(join(folder, path), text)

    /** @type {{ file: string, severity: string }[]} */
    const diagnostics = JSON.parse(rolec(folder, ['check', '--format', 'json'])).diagnostics
    const refused = new Set(diagnostics.filter(({ severity }) => severity === 'error').map(({ file }) => file))
    const requests = files.flatMap(({ path, text }, seq) =>
      refused.has(path) ? [] : [{ op: 'edit', seq, dialect: 'agent-plugins', input: { source: 'user', text } }],
    )
    const replies = rolec(folder, ['adapter'], requests.map((request) => `${JSON.stringify(request)}\n`).join(''))
    /** @type {unknown[]} */
    const readings = frontmatters.map(() => undefined)
    const lines = replies.split('\n').filter(Boolean)
    assert.equal(lines.length, requests.length)
    for (const { seq, output } of lines.map((line) => JSON.parse(line))) readings[seq] = output.frontmatter
    return readings
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** The reading of `yaml` as rolec would put it in JSON, or its error. @param {string} frontmatter */
function readWithYaml(frontmatter) {
  /** @type {(key: string, value: unknown) => unknown} */
  const spell = (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? { __jsExpr: `${value}` } : value)
  try {
    return JSON.parse(JSON.stringify(parse(frontmatter, { logLevel: 'error' }), spell))
  } catch (error) {
    return new Error(String(error).split('\n')[0])
  }
}

/** As JSON, with the characters that cannot be seen spelled out. @param {unknown} value */
function show(value) {
  const json = value instanceof Error ? value.message : JSON.stringify(value)
  return json.replace(/[^ -~\p{L}\p{S}]/gu, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

test('rolec passes ordinary forms', () => {
  const frontmatters = ORDINARY.map((text, at) => `id: r${at}\n${text}\n`)
  for (const [at, ours] of readWithRolec(frontmatters).entries()) {
    assert.notEqual(ours, undefined, `rolec refuses ${show(frontmatters[at])}`)
    assert.deepEqual(ours, readWithYaml(frontmatters[at]))
  }
})

test(`yaml agrees on all that rolec passes, of ${COUNT} files from seed ${SEED}`, (context) => {
  const generator = new Generator(SEED)
  /** @type {Set<string>[]} */
  const passed = []
  /** @type {Set<string>[]} */
  const invalid = []
  const disagreements = []
  for (let done = 0; done < COUNT; done += BATCH) {
    const samples = Array.from({ length: Math.min(BATCH, COUNT - done) }, (_, at) => generator.frontmatter(`r${at}`))
    for (const [at, ours] of readWithRolec(samples.map(({ text }) => text)).entries()) {
      const { text, forms } = samples[at]
      const theirs = readWithYaml(text)
      if (theirs instanceof Error) invalid.push(forms)
      if (ours === undefined) continue
      passed.push(forms)
      if (!isDeepStrictEqual(ours, theirs)) {
        disagreements.push(`${show(text)}\n  rolec: ${show(ours)}\n  yaml:  ${show(theirs)}`)
      }
    }
  }
  context.diagnostic(`rolec passed ${passed.length}, and yaml refused ${invalid.length}`)
  const shortest = disagreements.sort((one, other) => one.length - other.length).slice(0, 20)
  assert(disagreements.length === 0, `${disagreements.length} disagreements. The shortest:\n${shortest.join('\n')}`)

  assert(passed.length > COUNT / 5, 'too few files pass')
  assert(invalid.length > COUNT / 5, 'yaml refuses too few files')
  const count = (/** @type {Set<string>[]} */ files, /** @type {string} */ form) =>
    files.filter((forms) => forms.has(form)).length
  for (const form of FORMS) assert(count(passed, form) > COUNT / 3000, `too few files pass with: ${form}`)
  for (const form of [...FORMS, 'lone CR']) {
    assert(count(invalid, form) > COUNT / 300, `yaml refuses too few files with: ${form}`)
  }
})
