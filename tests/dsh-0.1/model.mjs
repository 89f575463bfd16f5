// A scripted stand-in for the DeepSeek chat API, on loopback.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** What one agent was sent. Each of its requests is answered with the next scripted call, then with text. */
class Conversation {
  #calls
  #requests = []
  #end = Promise.withResolvers()

  constructor(prompt, calls) {
    this.prompt = prompt
    this.#calls = calls
  }

  /** Settles once the result of every scripted call has come back. */
  get ended() {
    return this.#end.promise
  }

  get tools() {
    return (this.#requests[0].tools ?? []).map((tool) => tool.function.name).sort()
  }

  get system() {
    return this.#requests[0].messages.find((message) => message.role === 'system').content
  }

  /** What the host answered to each scripted call, in order. */
  get results() {
    const { messages } = this.#requests.at(-1)
    return messages.filter((message) => message.role === 'tool').map((message) => message.content)
  }

  answer(request) {
    const step = this.#requests.push(request) - 1
    if (step >= this.#calls.length) {
      this.#end.resolve()
      return { delta: { role: 'assistant', content: 'Finished.' }, finish_reason: 'stop' }
    }
    const [name, input] = this.#calls[step]
    const call = {
      index: 0,
      id: `call-${step}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }
    return { delta: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' }
  }
}

export async function startModel() {
  const conversations = []

  const server = createServer(async (incoming, outgoing) => {
    const request = JSON.parse(await text(incoming))
    // A parent's history holds its child's prompt too, but only inside a tool call.
    const said = JSON.stringify(request.messages.filter((message) => message.role === 'user'))
    const conversation = conversations.find(({ prompt }) => said.includes(prompt))
    if (conversation === undefined) {
      outgoing.writeHead(400).end('the test scripted no such conversation')
      return
    }
    const chunk = { choices: [{ index: 0, ...conversation.answer(request) }] }
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' })
    outgoing.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Scripts `[tool, input]` calls for the agent that is given the returned conversation's `prompt`. */
    script(calls) {
      const conversation = new Conversation(`Play script #${conversations.length}.`, calls)
      conversations.push(conversation)
      return conversation
    },
    stop() {
      server.close()
      server.closeAllConnections()
    },
  }
}
