// The bundle of declared presets. A 0.1 host composes and dumps those rows, but cannot mount them.
import assert from 'node:assert/strict'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, it } from 'node:test'
import yaml from 'js-yaml'
import { REFUSED, REPOSITORY } from '../support/home.mjs'
import { SEED } from '../support/roles.mjs'
import { Home, startHost } from './host.mjs'
import { emitPresets, ROLES } from './roles.mjs'

const expression = new yaml.Type('tag:yaml.org,2002:js', { kind: 'scalar', construct: (__jsExpr) => ({ __jsExpr }) })
const schema = yaml.JSON_SCHEMA.extend(expression)

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'))
const isPersona = (row) => row.name === '@deepseek-ai/dsh-persona'
const isMask = (row) => row.id === 'rolec-mask'

/** The presets that a patch or a dump declares, by id, read as dsh reads them. */
function declaredIn(file) {
  const rows = yaml.load(readFileSync(file, 'utf8'), { schema }).flatMap((entry) => entry.insert ?? [entry])
  const presets = rows.filter((row) => row.name === '@deepseek-ai/dsh-agent-preset')
  return new Map(presets.map(({ config }) => [config.id, config]))
}

/** Puts the bundle where `dsh plugin add` would, which itself needs pnpm. */
function copyIntoProfile(home, bundle) {
  const { name } = readJson(join(bundle, 'package.json'))
  cpSync(bundle, join(home.profile, 'node_modules', name), { recursive: true })
  return name
}

describe(`the 0.2 bundle (seed ${SEED})`, () => {
  const home = new Home()
  let out
  let patch
  let dump

  before(() => {
    const config = readJson(join(REPOSITORY, 'spec/hosts/standard.json'))
    const parent = [{ insert: [{ id: 'preset-standard', name: '@deepseek-ai/dsh-agent-preset', config }] }]
    out = emitPresets(home, home.write(home.path('standard.patch.yml'), JSON.stringify(parent)))
    patch = join(out, 'cordis.patch.yml')
    dump = home.write(home.path('dump.yml'), home.dumpConfig('--patch', patch))
  })

  it("comes out of dsh's dump unchanged, with each role's persona", () => {
    const dumped = declaredIn(dump)
    assert.deepEqual(dumped, declaredIn(patch))
    assert.deepEqual([...dumped.keys()].sort(), ROLES.map((role) => `role-${role.id}-standard`).sort())
    for (const role of ROLES) {
      assert.equal(dumped.get(`role-${role.id}-standard`).plugins.find(isPersona).config.prefix, role.persona)
    }
  })

  for (const role of ['reviewer', 'worker', 'deep-coordinator', 'hypothesis-debate', 'everything', 'not-a-boolean']) {
    it(`is read back by rolec from the patch and from the dump: ${role}`, () => {
      const parent = `role-${role}-standard`
      // A role with no mask changes nothing in its parent but the persona.
      const { id, persona } = ROLES.find((shipped) => shipped.id === 'deep-coordinator')
      const { plugins } = declaredIn(dump).get(parent)
      plugins.find(isPersona).config.prefix = persona

      for (const preset of [patch, dump]) {
        const shown = home.rolec('show', id, '--shipped', '--preset', preset, '--parent', parent, '--format', 'json')
        assert.deepEqual(JSON.parse(shown).preset.plugins, plugins)
      }
    })
  }

  it('is found through its package.json once a profile lists it', () => {
    const listed = new Home()
    listed.dumpConfig()
    const file = join(listed.profile, 'package.json')
    const profile = readJson(file)
    profile.dsh.profile.bundles.push(copyIntoProfile(listed, out))
    listed.write(file, JSON.stringify(profile))
    assert.deepEqual(declaredIn(listed.write(listed.path('dump.yml'), listed.dumpConfig())), declaredIn(patch))
  })

  it('has a mask row that dsh can import from the installed package', async (test) => {
    const mask = declaredIn(patch).get('role-reader-standard').plugins.find(isMask)
    assert.ok(mask.name.startsWith(`${copyIntoProfile(home, out)}/`), `${mask.name} is not a subpath of the bundle`)
    const rows = [{ id: 'tool-fs', name: '@deepseek-ai/dsh-tool-fs' }, mask]
    home.write(join(home.presets, 'borrowed/agent.cordis.yml'), JSON.stringify(rows))

    const host = await startHost(home)
    test.after(host.stop)
    const attempt = host.writeAttempt()
    const turn = await host.turn('borrowed', { calls: [attempt.call] })
    assert.deepEqual(turn.tools, ['read'])
    assert.match(turn.results[0], REFUSED)
    assert.equal(attempt.wrote(), false)
  })
})
