// `rolec install`, on real profiles and beside a running dsh.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { on } from 'node:events'
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { describe, it } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { REFUSED, rolecPath } from '../support/home.mjs'
import { writeRole } from '../support/roles.mjs'
import { startHost } from './host.mjs'
import { delegate, Project, runRole } from './project.mjs'

const WIDE = { id: 'scribe', route: 'deepseek-v4-pro', effort: 'max', allow: ['read', 'write'] }
const NARROW = { ...WIDE, allow: ['read'] }
const BROKEN = { id: 'scribe', alow: ['read'] }

const bundleOf = (project) => join(project.profile, '.rolec-roles')
const rosterOf = (project) => readFileSync(join(bundleOf(project), 'roster.json'), 'utf8')

function install(project, status, args = [], options = {}) {
  const run = project.attempt(rolecPath(), ['install', ...args], options)
  assert.equal(run.status, status, run.stderr)
  return run.stderr
}

async function boot(test, project, options) {
  const host = await startHost(project, options)
  test.after(() => host.stop())
  return host
}

/** For what dsh notices by itself, some time after a file has changed. */
async function until(holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, `this never came to hold: ${holds}`)
    await sleep(100)
  }
}

const hasTool = (host) => host.evaluate((ctx) => ctx.tools.get('delegate') !== undefined)

/** Starts `install --watch`, and returns a function that waits for its next line that matches. */
function watch(test, project) {
  const options = { cwd: project.workspace, env: project.env, stdio: ['ignore', 'ignore', 'pipe'], timeout: 60_000 }
  const rolec = spawn(rolecPath(), ['install', '--watch'], options)
  test.after(() => rolec.kill())
  const lines = on(createInterface(rolec.stderr), 'line', { close: ['close'] })
  const seen = []
  const says = async (pattern) => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (pattern.test(seen[seen.push(line.value[0]) - 1])) return
    }
    assert.fail(`rolec ended without ${pattern}:\n${seen.join('\n')}`)
  }
  return says
}

describe('beside a running dsh', () => {
  it('installs, narrows, survives an error and removes, with no restart', async (test) => {
    const project = new Project([WIDE])
    const host = await boot(test, project)
    // A turn saves its model in the profile.
    await host.turn('standard')
    const stock = project.dumpConfig()
    assert.match(install(project, 0), /Installed into the profile `web`: 9 roles/)
    await until(() => hasTool(host))
    assert.deepEqual((await runRole(host, 'scribe')).tools, ['read', 'write'])
    assert.match(install(project, 0), /is up to date/)

    project.save(NARROW)
    assert.match(install(project, 0), /Updated the profile/)
    const attempt = host.writeAttempt()
    const narrowed = await runRole(host, 'scribe', { calls: [attempt.call] })
    assert.deepEqual([narrowed.tools, attempt.wrote()], [['read'], false])

    project.save(BROKEN)
    assert.match(install(project, 1), /ignored-restriction.*the last good install stays/s)
    assert.deepEqual((await runRole(host, 'scribe')).tools, ['read'])

    assert.match(install(project, 0, ['--remove']), /Removed/)
    assert.equal(project.dumpConfig(), stock)
    assert.ok(!existsSync(bundleOf(project)))
    assert.ok(!readdirSync(join(project.profile, 'node_modules')).includes('dsh-rolec-roles'))
    await until(async () => !(await hasTool(host)))
    const presets = await host.evaluate((ctx) => ctx.agentPresets.list())
    assert.deepEqual(presets.map(({ id }) => id).sort(), ['cordis', 'minimal', 'ptc', 'standard'])
    assert.match(install(project, 0, ['--remove']), /has no roles from rolec/)

    project.save(WIDE)
    install(project, 0)
    await until(() => hasTool(host))
    assert.deepEqual((await runRole(host, 'scribe')).tools, ['read', 'write'])
  })

  it('follows saves under --watch, while a running child keeps what it had', async (test) => {
    const project = new Project([WIDE])
    const says = watch(test, project)
    await says(/Installed/)
    const host = await boot(test, project)

    const [before, after] = [host.writeAttempt(), host.writeAttempt()]
    let next
    const narrowThenWrite = async () => {
      project.save(NARROW)
      await says(/Updated/)
      next = await runRole(host, 'scribe', { calls: [after.call] })
      return before.call
    }
    const running = await runRole(host, 'scribe', { calls: [narrowThenWrite] })
    assert.equal(running.result.ok, true, running.result.text)
    assert.match(next.results[0].text, REFUSED)
    assert.deepEqual([next.tools, before.wrote(), after.wrote()], [['read'], true, false])

    project.save(BROKEN)
    await says(/the last good install stays/)
    project.configure('max-dpeth = 1')
    await says(/max-dpeth/)
    assert.deepEqual((await runRole(host, 'scribe')).tools, ['read'])

    project.configure('')
    project.save({ id: 'newcomer', allow: ['grep'] })
    rmSync(join(project.roles, 'scribe.md'))
    await until(() => rosterOf(project).includes('newcomer') && !rosterOf(project).includes('"scribe"'))
    // With no call to prompt it, the tool's schema and the commands follow too.
    const sessionId = randomUUID()
    await host.turn('standard', { sessionId })
    const names = (ctx, id) => ctx.commands.list(ctx.agents.get(id)).map(({ name }) => name)
    await until(async () => (await host.evaluate(names, sessionId)).includes('newcomer'))
    assert.ok(!(await host.evaluate(names, sessionId)).includes('scribe'))
    const { description } = (await host.turn('standard')).requests[0].tools.find(({ name }) => name === 'delegate')
    assert.match(description, /newcomer/)
    assert.match((await runRole(host, 'scribe')).result.text, /must be one of/)

    project.patchProfile([{ id: 'agent-preset-registry', config: { default: 'minimal' } }])
    await says(/Updated.*for agents on `minimal`/)
    install(project, 0, ['--remove'])
    await says(/this watch ends/)
    assert.ok(!existsSync(bundleOf(project)))
  })

  it('ends a watch that has had no good run when the roles are removed', async (test) => {
    const project = new Project([WIDE])
    install(project, 0)
    project.save(BROKEN)
    const says = watch(test, project)
    await says(/Watching/)
    install(project, 0, ['--remove'])
    await says(/this watch ends/)
  })

  it('follows a role and a rolec.toml that are links, and finds no fault in how a role is saved', async (test) => {
    const project = new Project([WIDE])
    const [role, settings] = ['roles/scribe.md', 'rolec.toml'].map((name, index) => {
      const [link, target] = [join(project.workspace, name), project.write(project.path(`kept-${index}/file`), '')]
      renameSync(link, target)
      symlinkSync(target, link)
      return target
    })
    assert.doesNotMatch(install(project, 0), /host-skips-file/)
    const says = watch(test, project)
    await says(/Watching/)
    project.write(role, `\ufeff${readFileSync(role, 'utf8').replace(',"write"', '')}`)
    await says(/Updated/)
    project.write(settings, 'max-depth = 1')
    await says(/Updated/)
    const { maxDepth, presets } = JSON.parse(rosterOf(project))
    const mask = presets.find(({ id }) => id === 'rolec/scribe@standard').plugins.at(-1).config
    assert.deepEqual([maxDepth, mask], [1, { allow: ['read'] }])
  })

  it('keeps a running leaf from the role tool when that gets another name', async (test) => {
    const project = new Project()
    install(project, 0)
    const host = await boot(test, project)
    const grandchild = host.script()
    const renameThenDelegate = async () => {
      project.configure('tool-name = "hand_over"')
      install(project, 0)
      await until(async () => !(await hasTool(host)))
      return ['hand_over', delegate('reviewer', grandchild)[1]]
    }
    const worker = await runRole(host, 'worker', { calls: [renameThenDelegate] })
    assert.match(worker.results[0].text, REFUSED)
    assert.deepEqual(grandchild.requests, [])
  })

  it('does not resume a child above a max-effort that came after it started', async (test) => {
    const project = new Project([NARROW])
    install(project, 0)
    const [sessionId, host] = [randomUUID(), await boot(test, project)]
    const start = delegate('scribe', host.script(), { run_in_background: true })
    const [, id] = (await host.turn('standard', { sessionId, calls: [start] })).results[0].text.match(/subagent (\S+)/)
    const resume = async () => {
      const child = host.script()
      await host.turn(undefined, { sessionId, calls: [['send_message', { agent_id: id, message: child.prompt }]] })
      return child.requests.length
    }
    assert.equal(await resume(), 1)
    project.save({ ...NARROW, effort: 'low' })
    project.configure('policy.max-effort = "high"')
    install(project, 0)
    assert.equal((await runRole(host, 'scribe')).effort, 'low')
    assert.equal(await resume(), 0)
  })

  it('runs no role from a roster that it cannot read', async (test) => {
    const project = new Project([WIDE])
    install(project, 0)
    const host = await boot(test, project)
    project.write(join(bundleOf(project), 'roster.json'), '{"version": 2}')
    const refused = await runRole(host, 'scribe')
    assert.deepEqual([refused.result.ok, refused.requests], [false, []])
    await assert.rejects(host.turn('rolec/scribe@standard'), /Unknown agent preset/)
    install(project, 0)
    assert.equal((await runRole(host, 'scribe')).result.ok, true)
  })
})

describe('after a restart', () => {
  const resumes = (others, mounted) => async (test) => {
    const project = new Project([NARROW, { id: 'goner', allow: ['read'] }])
    install(project, 0)
    const [sessionId, first] = [randomUUID(), await boot(test, project)]
    const calls = ['scribe', 'goner'].map((role) => delegate(role, first.script(), { run_in_background: true }))
    const turn = await first.turn('standard', { sessionId, calls })
    const ids = turn.results.map(({ text }) => text.match(/^started subagent (\S+)/)[1])
    await first.stop('SIGTERM')
    rmSync(join(project.roles, 'goner.md'))
    for (let index = 0; index < others; index++) project.save({ id: `idle-${index}` })
    install(project, 0)

    const host = await boot(test, project)
    const attempt = host.writeAttempt()
    const [resumed, gone] = [host.script([attempt.call]), host.script()]
    const message = (child, index) => ['send_message', { agent_id: ids[index], message: child.prompt }]
    const again = await host.turn(undefined, { sessionId, calls: [resumed, gone].map(message) })
    assert.deepEqual([resumed.model, resumed.effort, resumed.tools], ['deepseek-v4-pro', 'max', ['read']])
    assert.match(resumed.system, /You are the scribe/)
    assert.match(resumed.results[0].text, REFUSED)
    assert.equal(attempt.wrote(), false)
    // The child of a role that is gone must not come back on its parent's preset.
    assert.deepEqual([again.results[1].ok, gone.requests], [false, []])
    const presets = await host.evaluate((ctx) => ctx.agentPresets.list())
    assert.equal(presets.filter(({ id }) => id.startsWith('rolec/')).length, mounted)
  }
  it('resumes a background child with its persona, route, effort and mask', resumes(0, 9))
  it('does so too when the roster has grown so large that only the presets in use are mounted', resumes(120, 1))
})

describe('what goes wrong', () => {
  const without = (project, program) => {
    const folders = project.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, program)))
    return { env: { ...project.env, PATH: folders.join(delimiter) } }
  }

  it('names a missing dsh or pnpm, and leaves nothing behind', () => {
    const project = new Project([WIDE])
    const stock = project.dumpConfig()
    assert.match(install(project, 2, [], without(project, 'dsh')), /no `dsh` on `PATH`.*Nothing was installed/s)
    assert.match(install(project, 2, [], without(project, 'pnpm')), /no `pnpm` on `PATH`.*Nothing was installed/s)
    assert.match(install(project, 2, ['--profile', 'wbe']), /profile "wbe" does not exist/)
    assert.ok(!existsSync(bundleOf(project)))
    assert.equal(project.dumpConfig(), stock)
  })

  it("refuses another plugin's tool name, until rolec.toml picks another", () => {
    const project = new Project([WIDE])
    install(project, 0)
    const good = rosterOf(project)
    const subagent = { name: '@deepseek-ai/dsh-tool-subagent', config: { provider: 'spawn', toolName: 'delegate' } }
    for (const row of [subagent, { name: 'dsh-roles-zeta' }]) {
      project.patchProfile([{ insert: [{ id: 'rival', ...row }] }])
      assert.match(install(project, 2), /`rival` already has a tool named `delegate`.*last good install stays/s)
      assert.equal(rosterOf(project), good)
    }
    project.configure('tool-name = "hand_over"')
    install(project, 0)
    const { presets } = JSON.parse(rosterOf(project))
    const maskOf = (role) => presets.find(({ id }) => id === `rolec/${role}@standard`).plugins.at(-1).config
    assert.ok(maskOf('worker').deny.includes('delegate'))
    assert.ok(!maskOf('hypothesis-debate').allow.includes('delegate'))
  })

  it('undoes a link that the second dump does not confirm', () => {
    const project = new Project([WIDE])
    project.patchProfile([{ id: 'rolec-roles', disabled: true }])
    const before = project.dumpConfig()
    assert.match(install(project, 2), /does not run the row `rolec-roles`.*Nothing was installed/s)
    assert.equal(project.dumpConfig(), before)
  })

  it('keeps an install that the user has switched off', () => {
    const project = new Project([NARROW])
    install(project, 0)
    const good = rosterOf(project)
    project.patchProfile([{ id: 'rolec-roles', disabled: true }])
    project.save(WIDE)
    assert.match(install(project, 2), /does not run the row `rolec-roles`.*last good install stays/s)
    assert.equal(rosterOf(project), good)
  })

  it('mends a link that is half made, or that leads into the home that this one was copied from', () => {
    const project = new Project([NARROW])
    install(project, 0)
    const file = join(project.profile, 'package.json')
    const profile = JSON.parse(readFileSync(file, 'utf8'))
    profile.dsh.profile.bundles.pop()
    project.write(file, JSON.stringify(profile))
    install(project, 0)
    assert.match(project.dumpConfig(), /id: rolec-roles/)

    const [good, copy] = [rosterOf(project), project.path('copy')]
    cpSync(project.env.DSH_HOME, copy, { recursive: true, verbatimSymlinks: true })
    project.save(WIDE)
    install(project, 0, [], { env: { ...project.env, DSH_HOME: copy } })
    assert.equal(rosterOf(project), good)
    assert.notEqual(readFileSync(join(copy, 'profiles/web/node_modules/dsh-rolec-roles/roster.json'), 'utf8'), good)
  })

  it('lets first installs race', async () => {
    const project = new Project([NARROW])
    project.dumpConfig()
    const run = () => promisify(execFile)(rolecPath(), ['install'], { cwd: project.workspace, env: project.env })
    const told = (await Promise.all([run(), run(), run()])).map(({ stderr }) => /^Installed/m.test(stderr))
    assert.deepEqual(told.sort(), [false, false, true])
  })

  it("does not drop the last install's settings, even when its project has moved", () => {
    const project = new Project([], 'max-depth = 1')
    const elsewhere = { cwd: project.path('.dsh') }
    install(project, 0)
    const good = rosterOf(project)
    assert.match(install(project, 2, [], elsewhere), /rolec.toml`, which this run leaves out/)
    assert.match(install(project, 2, ['--config', project.write(project.path('lax.toml'), '')]), /leaves out/)
    renameSync(project.workspace, project.path('moved'))
    mkdirSync(project.workspace)
    for (const options of [elsewhere, {}]) assert.match(install(project, 2, [], options), /where it is now/)
    install(project, 0, [], { cwd: project.path('moved') })
    assert.equal(rosterOf(project), good)
  })

  it('stops reading a folder only once it is empty, or taken out of `roots`', () => {
    const project = new Project([NARROW])
    const override = writeRole(project, join(project.workspace, 'team'), { id: 'worker', allow: ['read'] })
    install(project, 0, ['roles', 'team'])
    assert.match(install(project, 2), /team`, which this run leaves out/)
    renameSync(override, `${override}.md`)
    assert.match(install(project, 2), /team`, which this run leaves out/)
    renameSync(`${override}.md`, override)
    project.configure('roots = ["roles", "team"]')
    install(project, 0)
    project.configure('roots = ["roles"]')
    assert.match(install(project, 0), /1 from `roles`/)

    project.configure('')
    install(project, 0, ['roles', 'team'])
    rmSync(override)
    project.write(join(project.workspace, 'team/README.md'), 'No roles are left here.')
    assert.match(install(project, 0), /1 from `roles`/)
    rmSync(join(project.workspace, 'rolec.toml'))
    assert.match(install(project, 0), /rolec.toml` was part of the last install, and no longer is/)
    rmSync(project.roles, { recursive: true })
    assert.match(install(project, 0), /roles` was part of the last install.*none of your own/s)
  })

  it('does not replace the roles of another folder, or a bundle that it did not link', () => {
    const project = new Project([{ id: 'worker', disabled: true, persona: '' }])
    install(project, 0)
    assert.equal(statSync(bundleOf(project)).mode & 0o777, 0o700)
    const good = rosterOf(project)
    assert.match(install(project, 2, [], { cwd: project.path('.dsh') }), /which this run leaves out/)
    assert.equal(rosterOf(project), good)

    install(project, 0, ['--remove'])
    const [dump, bundle] = [project.write(project.path('dump.yml'), project.dumpConfig()), project.path('bundle')]
    project.rolec('compile', '--emit', 'plugin', '--preset', dump, '--out', bundle)
    project.run('dsh', 'plugin', '--profile', 'web', 'add', `link:${bundle}`)
    for (const args of [[], ['--remove']]) assert.match(install(project, 2, args), /did not put there/)
  })
})
