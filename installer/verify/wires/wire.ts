import type { Turn } from '../../../adapters/driver.ts'

export interface Reply {
  type: string
  text: string
}

/** One model API. `Body` is the part of a request that it reads. */
export interface Wire<Body = unknown> {
  path: RegExp
  toolsOffered(body: Body): string[]
  reply(turn: Turn, request: { id: string; url: string; body: Body }): Reply
}

export function json(value: unknown): Reply {
  return { type: 'application/json', text: JSON.stringify(value) }
}

/** Server-sent events. One that has a `type` is named after it, and a string is sent as it is. */
export function events(list: (Record<string, unknown> | string)[]): Reply {
  const frames = list.map((event) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  )
  return { type: 'text/event-stream', text: frames.join('') }
}
