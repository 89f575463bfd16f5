// Times whole processes side by side, and prints a Markdown table. See docs/benchmarks.md.
//
//   node benches/run.mjs [TEXT]     only the rows whose name holds TEXT

import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { card, project, role } from './inputs.mjs'

const here = fileURLToPath(new URL('.', import.meta.url))
const rolec = process.env.ROLEC ?? join(here, '../target/release/rolec')
const scratch = process.env.BENCH_DIR ?? mkdtempSync(join(tmpdir(), 'rolec-bench-'))
const AGNIX = 'agnix --max-files 0 --format json .'
/** These two rules make agnix quadratic. */
const AGNIX_CONFIG = '[rules]\ndisabled_rules = ["CC-AG-021", "CC-AG-023"]\n'
const STANDARD = JSON.parse(readFileSync(join(here, '../spec/hosts/standard.json'), 'utf8'))
const PATCH = [{ insert: [{ id: 'preset-standard', name: '@deepseek-ai/dsh-agent-preset', config: STANDARD }] }]

/** @type {Record<string, (name: string) => [string, string]>} */
const KINDS = {
  cards: (name) => [`.claude/agents/${name}.md`, card(name)],
  roles: (name) => [`roles/${name}.md`, role(name)],
  broken: (name) => [`agents/${name}.md`, card(name, 'Use when:')],
  clashing: (name) => [`plugins/${name}/agents/same.md`, card('same')],
  delegating: (name) => [`roles/${name}.md`, role(name).replace('allow: [', `allow: [delegate, mcp__${name}__query, `)],
  noisy: (name) => [`roles/${name}.md`, role(name) + '{{ x }} \u200b\n'.repeat(20_000)],
}

/**
 * @typedef {object} Row
 * @property {string} kind
 * @property {number} count
 * @property {string} args
 * @property {string} [peer]
 * @property {string} [prepare] a shell command that runs before each timed run
 */

/** @type {Row[]} */
const ROWS = [
  ...[8, 1000, 10_000].map((count) => ({ kind: 'cards', count, args: 'check --format json', peer: AGNIX })),
  { kind: 'roles', count: 10_000, args: 'check --format json', peer: 'grep -rc zzz roles' },
  { kind: 'roles', count: 10_000, args: 'compile', peer: `node ${join(here, 'read-yaml.mjs')}` },
  ...['check --format json', 'compile'].map((args) => ({ kind: 'roles', count: 100_000, args })),
  ...[8, 10_000].flatMap((count) => [
    { kind: 'roles', count, args: 'compile --out out', prepare: 'rm -rf out' },
    { kind: 'roles', count, args: 'compile --out kept' },
    { kind: 'roles', count, args: 'compile --emit presets --preset standard.yml --out bundle' },
    { kind: 'roles', count, args: 'compile --emit plugin --preset standard.yml --out plugin' },
    { kind: 'roles', count, args: 'check roles/role-3.md' },
    { kind: 'roles', count, args: 'show hypothesis-debate roles' },
    { kind: 'roles', count, args: 'roles list' },
    { kind: 'roles', count, args: 'diff roles roles' },
    { kind: 'cards', count, args: 'check' },
    { kind: 'cards', count, args: 'check --format sarif' },
    { kind: 'cards', count, args: 'catalog' },
    { kind: 'cards', count, args: 'import .claude --out out', prepare: 'rm -rf out' },
    {
      kind: 'broken',
      count,
      args: 'check --fix copy --dialect agent-plugins',
      prepare: 'rm -rf copy; cp -r agents copy; sync',
    },
  ]),
  ...[1000, 10_000].flatMap((count) =>
    ['check --format json', 'diff roles roles'].map((args) => ({ kind: 'delegating', count, args })),
  ),
  { kind: 'clashing', count: 5000, args: 'check' },
  { kind: 'noisy', count: 1, args: 'check' },
  { kind: 'roles', count: 8, args: `conform --strict -- ${rolec} adapter` },
]

/** @type {(row: Row) => string} */
function folderOf({ kind, count }) {
  const folder = join(scratch, `${kind}-${count}`)
  const make = KINDS[kind]
  if (make !== undefined && !existsSync(folder)) {
    project(folder, count, make)
    writeFileSync(join(folder, '.agnix.toml'), AGNIX_CONFIG)
    writeFileSync(join(folder, 'standard.yml'), JSON.stringify(PATCH))
    execFileSync('sync')
  }
  // A peer that searches the project would read what an earlier row wrote.
  for (const output of ['out', 'copy']) rmSync(join(folder, output), { recursive: true, force: true })
  return folder
}

/**
 * The median time, and the peak memory of one more run.
 *
 * @type {(command: string, cwd: string, prepare?: string) => { ms: number, text: string }}
 */
function measure(command, cwd, prepare) {
  const report = join(scratch, 'report.json')
  const before = prepare === undefined ? [] : ['--prepare', `sh -c '${prepare}'`]
  const options = [
    '--shell=none',
    '--ignore-failure',
    '--warmup=1',
    '--min-runs=5',
    '--max-runs=300',
    '--export-json',
    report,
  ]
  execFileSync('hyperfine', [...options, ...before, command], { cwd, stdio: 'ignore' })
  const [{ median, exit_codes: statuses }] = JSON.parse(readFileSync(report, 'utf8')).results
  // 1 means findings. Anything more did not do the work.
  if (statuses.some((/** @type {number} */ status) => status > 1)) throw new Error(`${command} failed in ${cwd}`)
  spawnSync('sh', ['-c', `${prepare ?? ':'}; /usr/bin/time -qf %M -o ${report} ${command}`], { cwd, stdio: 'ignore' })
  const [ms, megabytes] = [median * 1000, Number(readFileSync(report, 'utf8')) / 1024]
  return { ms, text: `${ms.toFixed(ms < 20 ? 1 : 0)} ms, ${megabytes.toFixed(0)} MB` }
}

console.log('| Files | Command | rolec | Peer | Ratio |\n|---|---|---|---|---|')
for (const row of ROWS) {
  const name = `${row.count.toLocaleString('en')} ${row.kind} | \`${row.args.replace(/\/\S*\//g, '')}\``
  if (!name.includes(process.argv[2] ?? '')) continue
  const ours = measure(`${rolec} ${row.args}`, folderOf(row), row.prepare)
  const peer = row.peer === undefined ? undefined : measure(row.peer, folderOf(row))
  const comparison =
    peer === undefined ? ' | ' : `${row.peer?.split(' ')[0]}: ${peer.text} | ${(peer.ms / ours.ms).toFixed(1)}×`
  console.log(`| ${name} | ${ours.text} | ${comparison} |`)
}
if (process.env.BENCH_DIR === undefined) rmSync(scratch, { recursive: true })
