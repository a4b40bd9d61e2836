// An MCP server on stdio with one tool, `echo`. It answers `echo:<text>`, which a request holds only if the tool ran.
const { createInterface } = require('node:readline')

const echo = {
  name: 'echo',
  description: 'Repeats the text.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: [echo] }),
  'tools/call': (call) => ({ content: [{ type: 'text', text: `echo:${call.arguments.text}` }] }),
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) return
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: `Unknown method ${method}` } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})
