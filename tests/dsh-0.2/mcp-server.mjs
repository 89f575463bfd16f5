// An MCP server on stdin and stdout, with the one tool `query`.
import { createInterface } from 'node:readline'

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'mock', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'query', inputSchema: { type: 'object' } }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const result = RESULTS[method]?.(params)
  const answer = result === undefined ? { error: { code: -32601, message: 'no such method' } } : { result }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
