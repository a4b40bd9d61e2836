import type { Exchange } from '../system/process.ts'
import { type Payload, recordOf } from '../system/values.ts'

export type Ask = <Result>(method: string, params: object) => Promise<Result>

/** Waits for a message of the agent's own. */
export type Hear = (fits: (message: Payload) => boolean) => Promise<Payload>

async function nextThat(
  fits: (message: Payload) => boolean,
  lines: AsyncIterator<string>,
  what: string,
): Promise<Payload> {
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const message = line.value.startsWith('{') ? JSON.parse(line.value) : {}
    if (fits(message)) return message
  }
  throw new Error(`The agent ended without ${what}.`)
}

/** A conversation in JSON-RPC, one message a line and one question at a time. `envelope` joins each question. */
export function overJsonRpc(talk: (ask: Ask, hear: Hear) => Promise<void>, envelope: object = {}): Exchange {
  return async ({ stdin, stdout }) => {
    // Loading this at the top would slow every command.
    const { createInterface } = await import('node:readline')
    const lines = createInterface({ input: stdout })[Symbol.asyncIterator]()
    let asked = 0
    async function ask<Result>(method: string, params: object): Promise<Result> {
      const id = `${++asked}`
      stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...envelope, id, method, params })}\n`)
      const { error, result } = await nextThat((one) => !one.method && one.id === id, lines, `answering ${method}`)
      if (error) throw new Error(`${method} failed: ${recordOf(error).message}`)
      return result as Result
    }
    await talk(ask, (fits) => nextThat(fits, lines, 'finishing its turn'))
    stdin.end()
  }
}
