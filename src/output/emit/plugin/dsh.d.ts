// The parts of dsh 0.2 that the plugin uses. dsh ships no type declarations.

export type Disposer = () => unknown
export type Block = { type: string; text?: string }
export type AgentOptions = { provider: string; model: string; reasoningEffort?: string }
export type ModelInfo = { reasoning?: { efforts: { id: string }[]; defaultEffort?: string } }
export type ChildResult = { stopReason: string; output: Block[]; diagnostic?: string }
export type Activation = { childId: string; result: Promise<ChildResult>; dispose(): Promise<void> }

export interface Agent {
  id: string
  ctx: Context
  followup(message: { id: string; role: 'user'; source: { kind: 'user' }; content: Block[] }): void
}

export interface Tool {
  name: string
  description: string
  parameters: object
  output: { schema: object; render(args: unknown, value: string): Block[] }
  isConcurrencySafe(): boolean
  execute(args: unknown, call: { agent?: Agent; signal: AbortSignal }): Promise<string>
}

export interface Command {
  name: string
  description: string
  input: { hint: string }
  handler(invocation: { agent: Agent; rawInput: string }): { kind: 'success' } | { kind: 'error'; text: string }
}

interface OptionalServices {
  subagentModelSelection: { current(): { enabled: boolean; allowedModels: { provider: string; model: string }[] } }
  jobs: {
    start(job: {
      kind: string
      label: string
      owner: string
      run(): { cancel(): void; done: Promise<{ status: string; result?: string; detail?: string }> }
    }): string
  }
}

export interface Context {
  effect(start: () => Disposer): unknown
  inject(services: string[], start: (scope: Context) => unknown): unknown
  get<Name extends keyof OptionalServices>(name: Name): OptionalServices[Name] | undefined
  loader: { entries(): Iterable<{ disabled: boolean; options: { id: string; name: string; config?: unknown } }> }
  on(
    event: 'agent/request',
    listener: (step: { signal: AbortSignal }, next: () => Promise<AgentOptions>) => Promise<AgentOptions>,
    options: { prepend: boolean },
  ): unknown
  logger: { warn(message: string): void }
  tools: { register(tool: Tool): Disposer }
  commands: { register(command: Command): Disposer }
  llm: {
    resolveCallConfig(options: AgentOptions, signal: AbortSignal): Promise<unknown>
    resolveModelInfo(provider: string, model: string, signal: AbortSignal): Promise<ModelInfo>
  }
  agentPresets: {
    definitions: Map<string, { config: { plugins: unknown[] } }>
    register(preset: { id: string; plugins: unknown[] }): Promise<Disposer>
    composedPreset(ctx: Context): string | undefined
  }
  subagents: {
    getProvider(name: string): { capabilities: { agentPreset?: boolean } } | undefined
    startActivation(spec: {
      provider: string
      label: string
      signal: AbortSignal
      delivery: 'caller' | 'parent'
      request: { parent: Agent; prompt: Block[]; agentPreset: string; agentOptions?: AgentOptions; maxDepth: number }
    }): Promise<Activation>
  }
}
