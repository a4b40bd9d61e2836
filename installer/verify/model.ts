import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'
import type { Asked } from '../../adapters/driver.ts'
import { DONE, type Script } from './script.ts'
import { chat } from './wires/chat.ts'
import { generateContent } from './wires/generate-content.ts'
import { messages } from './wires/messages.ts'
import { responses } from './wires/responses.ts'
import type { Reply, Wire } from './wires/wire.ts'

const WIRES: Wire[] = [messages, responses, chat, generateContent]

export interface ModelRequest extends Asked {
  url: string
  body: unknown
}

export interface Model {
  url: string
  requests: ModelRequest[]
  close(): void
}

/** A stand-in model on loopback. It plays the script and keeps every request. */
export async function startModel(script: Script): Promise<Model> {
  const requests: ModelRequest[] = []

  async function answer(incoming: IncomingMessage): Promise<Reply | undefined> {
    const { url = '', method, headers } = incoming
    const bytes = await buffer(incoming)
    const wire = WIRES.find(({ path }) => path.test(url))
    if (method !== 'POST' || !wire) return undefined
    const body: unknown = JSON.parse(String(headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes))
    const request = { url, body, text: JSON.stringify(body), tools: wire.toolsOffered(body) }
    requests.push(request)
    // A resumed conversation still holds the ids of earlier runs.
    const id = `call_${randomBytes(6).toString('hex')}`
    // Agents also ask for titles and summaries, and offer no tools then.
    return wire.reply(request.tools.length > 0 ? script.next(request, id) : DONE, { id, url, body })
  }

  const server = createServer((incoming, response) => {
    answer(incoming).then(
      (reply) =>
        reply ? response.writeHead(200, { 'content-type': reply.type }).end(reply.text) : response.writeHead(404).end(),
      (error: Error) => response.writeHead(400).end(error.message),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  }
}
