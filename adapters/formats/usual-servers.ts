// MCP servers in the shape that plugins and other tools share, as the entries of a `kit.yaml`.
import type { ServerSpec } from '../../kit/schema.ts'
import { mapValues } from '../../kit/text.ts'
import { isRecord, itemsOf, recordOf, textOf } from '../../system/values.ts'

const TRANSPORTS = ['stdio', 'http', 'streamable-http', 'sse']

const texts = (value: unknown): Record<string, string> | undefined =>
  isRecord(value) && Object.keys(value).length > 0 ? mapValues(value, String) : undefined

/** The server without its `lost` keys, or else why a kit cannot hold it. */
export function usualServer(value: unknown): { spec: ServerSpec; lost: string[] } | string {
  const server = recordOf(value)
  const command = textOf(server.command)
  const url = textOf(server.url)
  const args = itemsOf(server.args).map(String)
  if (!TRANSPORTS.includes(`${server.type ?? 'stdio'}`))
    return `its transport is ${server.type}, and a kit has stdio, http and sse.`
  if (!command && !url) return 'it has neither a command nor a URL.'
  const spec: ServerSpec = command
    ? { command, args: args.length > 0 ? args : undefined, env: texts(server.env), cwd: textOf(server.cwd) }
    : { type: server.type === 'sse' ? 'sse' : undefined, url, headers: texts(server.headers) }
  return { spec, lost: Object.keys(server).filter((key) => key !== 'type' && !(key in spec)) }
}
