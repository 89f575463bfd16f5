// The README's way to a first role: the `headless` profile, which has no presets.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { promisify } from 'node:util'
import { REFUSED, REPOSITORY, rolecPath } from '../support/home.mjs'
import { readShipped } from '../support/roles.mjs'
import { SWITCHED_OFF } from './host.mjs'
import { startModel } from './model.mjs'
import { delegate, Project } from './project.mjs'

const readme = readFileSync(join(REPOSITORY, 'README.md'), 'utf8')
const [getBoth, install, ask, ...more] = /## From nothing.*?```sh\n(.*?)\n```/s.exec(readme)[1].split('\n')

describe('the three commands in the README', () => {
  const project = new Project([{ id: 'spawner', allow: ['read', 'delegate'] }])
  const file = join(project.workspace, 'written.txt')
  const write = ['write', { file_path: file, content: 'written\n' }]
  let model
  let stockTools

  async function shell(line) {
    const PATH = `${dirname(rolecPath())}:${project.env.PATH}`
    const mock = { DEEPSEEK_API_KEY: 'unused', DEEPSEEK_BASE_URL: model.url }
    const options = { cwd: project.workspace, env: { ...project.env, ...mock, PATH }, timeout: 120_000 }
    const running = promisify(execFile)('sh', ['-c', line], options)
    running.child.stdin.end()
    return (await running).stdout
  }

  /** Runs the last command with a script for its task. */
  async function turn(calls) {
    const conversation = model.script(calls)
    const printed = await shell(ask.replace(/".*"/, `"${conversation.prompt}"`))
    assert.ok(printed.includes(conversation.answer), printed)
    return conversation
  }

  before(async () => {
    model = await startModel()
    const rows = project.run('dsh', 'headless', '--dump-config')
    const off = SWITCHED_OFF.filter((id) => rows.includes(`- id: ${id}\n`)).map((id) => ({ id, disabled: true }))
    project.write(project.path('.dsh/cordis.patch.yml'), JSON.stringify(off))
    stockTools = (await turn([])).tools
    await shell(install)
  })
  after(() => model?.stop())

  it('are three, and get the dsh that these tests run', () => {
    assert.deepEqual(more, [])
    const version = project.run('dsh', '--version').trim().replace('-rc.', 'rc')
    assert.match(getBoth, new RegExp(`^pip install \\. deepseek-harness-runtime-bin==${version} `))
  })

  it('lead to children that have what their manifests say', async () => {
    const dump = project.write(project.path('dump.yml'), project.run('dsh', 'headless', '--dump-config'))
    const { manifests } = JSON.parse(project.rolec('compile', '--shipped', '--preset', dump, '--platform', 'linux'))
    const children = readShipped().map(({ id }) => ({ id, child: model.script(id === 'reviewer' ? [write] : []) }))
    const root = await turn(children.map(({ id, child }) => delegate(id, child)))
    assert.deepEqual(root.tools, [...stockTools, 'delegate'].sort())
    for (const { id, child } of children) {
      const { tools, persona, route, effort } = manifests.find(({ role }) => role === id)
      assert.deepEqual([child.tools, child.model, child.effort], [tools, route.model, effort.effective], id)
      assert.ok(child.system.includes(persona), id)
      assert.doesNotMatch(child.system, /You are a coding agent/)
    }
    assert.match(children.find(({ id }) => id === 'reviewer').child.results[0].text, REFUSED)
    assert.equal(existsSync(file), false)
  })

  it('keep from a role a tool that the profile has gained since', async () => {
    const patch = project.path('.dsh/profiles/headless/cordis.patch.yml')
    project.write(patch, JSON.stringify([{ id: 'tool-fs', config: { write: false } }]))
    await shell(install)
    project.write(patch, '[]')
    const child = model.script([write])
    assert.ok((await turn([delegate('worker', child)])).tools.includes('write'))
    assert.match(child.results[0].text, REFUSED)
    assert.equal(existsSync(file), false)
  })

  it('let a role delegate again, and can be repeated and undone', async () => {
    await shell(install)
    const grandchild = model.script()
    await turn([delegate('spawner', model.script([delegate('explorer', grandchild)]))])
    assert.ok(grandchild.tools.includes('grep') && !grandchild.tools.includes('write'))
    project.rolec('install', '--profile', 'headless', '--remove')
    assert.deepEqual((await turn([])).tools, stockTools)
  })
})
