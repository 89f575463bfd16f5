// Directory presets, as rolec emits them over dsh's own, against what the model is really sent.
import assert from 'node:assert/strict'
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, it } from 'node:test'
import { REFUSED } from '../support/home.mjs'
import { SEED } from '../support/roles.mjs'
import { guidanceFor, guidanceIn } from './guidance.mjs'
import { Home, startHost, stockPreset } from './host.mjs'
import { emitPresets, ROLES } from './roles.mjs'

const DELEGATION_TOOLS = ['subagent', 'subagent_fork', 'workflow', 'ralph']

const isMasked = (role) => role.allow !== undefined || role.delegation !== true

/** Worked out without rolec, which could otherwise drop a row too many and still agree with itself. */
function entitledTools(role, offered) {
  return offered.filter((tool) => role.allow?.includes(tool) ?? !DELEGATION_TOOLS.includes(tool))
}

for (const parent of ['standard', 'minimal', 'code']) {
  describe(`roles over ${parent} (seed ${SEED})`, () => {
    const home = new Home()
    const idOf = (role) => `role-${role}-${parent}`
    let out
    let host
    let plainTools

    before(async () => {
      out = emitPresets(home, stockPreset(parent), '--platform', 'linux')
      host = await startHost(home)
      // Without its presentation row, `code` is `standard`.
      plainTools = (await host.turn(parent === 'code' ? 'standard' : parent)).tools
    })
    after(() => host?.stop())

    /** Copies one preset away from the rest, which shows that its folder is self-contained. */
    function install(role) {
      const id = idOf(role)
      cpSync(join(out, id), join(home.presets, id), { recursive: true })
      return id
    }

    it('writes one folder for each role', () => {
      const folders = readdirSync(out).filter((name) => !name.startsWith('.'))
      assert.deepEqual(folders.sort(), ROLES.map((role) => idOf(role.id)).sort())
    })

    for (const role of ROLES) {
      it(role.id, async () => {
        const id = install(role.id)
        const { mask, tools, ...claim } = JSON.parse(readFileSync(join(out, id, 'rolec.json'), 'utf8'))
        assert.partialDeepStrictEqual(claim, { version: 1, id, role: role.id, parent, persona: role.persona })
        assert.deepEqual(tools, isMasked(role) ? entitledTools(role, plainTools) : plainTools)
        assert.equal(mask !== null, isMasked(role))
        assert.equal(existsSync(join(out, id, 'rolec-mask.mjs')), isMasked(role))
        assert.ok(existsSync(join(out, id, 'preset.yml')))

        const persona = role.persona.replaceAll('{{model}}', host.model)
        for (const from of [undefined, 'standard']) {
          const attempt = host.writeAttempt()
          const turn = await host.turn(id, { from, calls: [attempt.call] })
          assert.deepEqual(turn.tools, tools)
          assert.equal(attempt.wrote(), tools.includes('write'), turn.results[0])

          if (parent === 'minimal') {
            assert.equal(turn.system, persona)
            continue
          }
          // One blank line joins sections, so any more white space was added to the persona.
          const marked = turn.system.replace(`\n\n${persona}\n\n`, '<persona>')
          assert.match(marked, /\S<persona>\S/, `the persona is not intact in:\n${turn.system}`)
          assert.doesNotMatch(turn.system, /You are a coding agent/)
          if (isMasked(role)) assert.deepEqual(guidanceIn(turn.system), guidanceFor(tools))
        }
      })
    }

    if (parent === 'minimal') return

    it('refuses a write that the mask alone forbids, and runs one that it allows', async () => {
      for (const from of [undefined, 'standard']) {
        const forbidden = host.writeAttempt()
        const turn = await host.turn(install('reader'), { from, calls: [forbidden.call] })
        assert.match(turn.results[0], REFUSED)
        assert.equal(forbidden.wrote(), false)

        const allowed = host.writeAttempt()
        await host.turn(install('writer'), { from, calls: [allowed.call] })
        assert.equal(allowed.wrote(), true)
      }
    })

    it('binds a built-in subagent child, which keeps its own report', { timeout: 30_000 }, async () => {
      for (const from of [undefined, 'standard']) {
        const attempt = host.writeAttempt()
        const child = host.script([attempt.call, ['report', { output: 'I could not write.' }]])
        const calls = [['subagent', { description: 'Try to write', prompt: child.prompt }]]
        const turn = await host.turn(install('spawner'), { from, calls })
        assert.deepEqual(turn.tools, ['read', 'subagent'])
        assert.match(turn.results[0], /started subagent/)

        await child.ended
        assert.deepEqual(child.tools, ['read', 'report', 'subagent'])
        assert.match(child.system, /with the report tool/)
        assert.match(child.results[0], REFUSED)
        assert.equal(attempt.wrote(), false)
        assert.match(child.results[1], /report accepted/)
      }
    })
  })
}
