/** A phrase from each guidance section in dsh's `standard` preset, and the tools that it explains. */
const GUIDANCE = [
  ['Use the read tool —', ['read']],
  ['Paths prefixed with @', ['read']],
  ['Use the write tool', ['write']],
  ['Use the edit tool', ['edit']],
  ['Use the glob tool', ['glob']],
  ['Use the grep tool', ['grep']],
  ['on every bash result', ['bash']],
  ['Track every background job', ['job_kill', 'job_list', 'job_output']],
  ['Use the web_search tool', ['web_search']],
  ['Use goal tools', ['create_goal', 'get_goal', 'update_goal']],
  ['Use the workflow tool', ['workflow']],
  ['Use the ralph tool', ['ralph']],
  ['Use subagent in the background', ['subagent']],
  ['Use subagent_fork in the background', ['subagent_fork']],
]

export function guidanceIn(system) {
  return GUIDANCE.map(([phrase]) => phrase).filter((phrase) => system.includes(phrase))
}

export function guidanceFor(tools) {
  return GUIDANCE.filter(([, explained]) => explained.some((tool) => tools.includes(tool))).map(([phrase]) => phrase)
}
