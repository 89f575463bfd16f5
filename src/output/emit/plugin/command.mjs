// Written by rolec. A role's slash command, which asks the agent to call the role tool.

/** @import { Command } from './dsh.d.ts' */
/** @import { Roster } from './roster.mjs' */

/**
 * @param {Roster['commands'][number]} command
 * @returns {Command}
 */
export function slashCommand({ name, description, request }) {
  return {
    name,
    description,
    input: { hint: '<task>' },
    handler({ agent, rawInput }) {
      const task = rawInput.trim()
      if (task === '') return { kind: 'error', text: `/${name} needs a task: write it after the command.` }
      const content = [{ type: 'text', text: request + task }]
      agent.followup({ id: crypto.randomUUID(), role: 'user', source: { kind: 'user' }, content })
      return { kind: 'success' }
    },
  }
}
