// A scripted stand-in for the DeepSeek Messages API, on loopback. It makes its calls whether or not they were offered.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const MARKER = /Play script ([\w-]{36})\./g

const textOf = (blocks = []) => blocks.flatMap(({ text }) => text ?? []).join('\n')

function deferred() {
  let resolve
  const promise = new Promise((settle) => {
    resolve = settle
  })
  return { promise, resolve }
}

/** What one agent was sent. Each of its requests is answered with the next scripted call, then with text. */
class Conversation {
  // A resumed session still holds the prompts of an earlier run.
  key = randomUUID()
  prompt = `Play script ${this.key}.`
  answer = `Finished ${this.key}.`
  requests = []
  /** What the host answered to each scripted call, as `{ ok, text }`. */
  results = []
  #calls
  #start = deferred()
  #end = deferred()
  #hangUp = deferred()

  constructor(calls) {
    this.#calls = calls
  }

  /** Settles once an agent has been given the prompt. */
  get started() {
    return this.#start.promise
  }

  /** Settles once the result of every scripted call has come back. */
  get ended() {
    return this.#end.promise
  }

  /** Settles when dsh gives up a request that it has no answer to yet. */
  get hungUp() {
    return this.#hangUp.promise
  }

  get #first() {
    if (this.requests.length === 0) throw new Error('no agent was given this prompt')
    return this.requests[0]
  }

  get tools() {
    return (this.#first.tools ?? []).map(({ name }) => name).sort()
  }

  get system() {
    return this.#first.system ?? ''
  }

  get model() {
    return this.#first.model
  }

  get effort() {
    return this.#first.output_config?.effort ?? 'off'
  }

  /** The text of all that the agent had been told by its last request, tool results aside. */
  get heard() {
    return textOf(incoming(this.requests.at(-1)))
  }

  async reply(request, response) {
    this.requests.push(request)
    this.#start.resolve()
    response.on('close', () => response.writableEnded || this.#hangUp.resolve())
    this.results = incoming(request)
      .filter((block) => block.tool_use_id?.startsWith(this.key))
      .map((block) => ({ ok: block.is_error !== true, text: textOf(block.content) }))
    const step = this.results.length
    if (step === this.#calls.length) {
      this.#end.resolve()
      return { type: 'text', text: this.answer }
    }
    const call = this.#calls[step]
    const [name, input] = typeof call === 'function' ? await call(this.results) : call
    return { type: 'tool_use', id: `${this.key}_${step}`, name, input }
  }
}

function incoming(request) {
  return request.messages.filter(({ role }) => role !== 'assistant').flatMap(({ content }) => content)
}

function events(block) {
  return [
    { type: 'message_start', message: { usage: { input_tokens: 1, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: block.type === 'tool_use' ? 'tool_use' : 'end_turn' } },
    { type: 'message_stop' },
  ]
}

export async function startModel() {
  const conversations = new Map()

  const server = createServer(async (message, response) => {
    const request = await json(message)
    // A fork or a resumed agent has heard several prompts, and plays the last.
    const [, key] = [...textOf(incoming(request)).matchAll(MARKER)].at(-1) ?? []
    const block = (await conversations.get(key)?.reply(request, response)) ?? { type: 'text', text: 'No script.' }
    const stream = events(block).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream.join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /**
     * Scripts calls for the agent that is given the returned conversation's `prompt`. A call is `[tool, input]`,
     * or a function of the results so far that returns one. The agent waits for as long as such a function does.
     */
    script(calls = []) {
      const conversation = new Conversation(calls)
      conversations.set(conversation.key, conversation)
      return conversation
    },
    stop() {
      server.close()
      server.closeAllConnections()
    },
  }
}
