// Matches `mcp` patterns against the name that an agent gives a server's tool.
import type { Patterns } from '../../kit/permission-patterns.ts'
import { levelled } from '../../kit/permission-words.ts'
import { textMatches } from '../../system/glob.ts'
import { LIKELY, type Match, NO, surest, UNCHECKED, YES } from './match.ts'

/** The server is undefined where the agent does not name it. */
export type Reading = [server: string | undefined, tool: string]

/** Some agents join the two names by a mark that may also be inside them. Each way to part them then counts. */
export function readingsOf(name: string): Reading[] {
  if (name.startsWith('MCP:')) return [[undefined, levelled(name.slice('MCP:'.length))]]
  const joined = name.slice(0, 300).replace(/^mcp__?/, '')
  const mark = /__|\//.exec(joined)
  if (mark) {
    const server = levelled(joined.slice(0, mark.index))
    const tool = levelled(joined.slice(mark.index + mark[0].length))
    // A plugin's server goes by `plugin_<plugin>_<server>`.
    const ends = server.startsWith('plugin_') ? partings(server).map(([, end]) => end) : []
    return [server, ...ends].map((one) => [one, tool])
  }
  // A server's own name may start with "mcp".
  return [...new Set([joined, name.slice(0, 300)])].flatMap((one) => partings(levelled(one)))
}

function partings(name: string): [string, string][] {
  return [...name.matchAll(/_/g)].map(({ index }) => [name.slice(0, index), name.slice(index + 1)])
}

function toolMatch(pattern: string, [server, tool]: Reading): Match {
  const [wantedServer = '', wantedTool = ''] = pattern.split('/')
  if (!textMatches(wantedTool, tool)) return NO
  if (server === undefined && wantedServer !== '*') return wantedTool === '*' ? UNCHECKED : LIKELY
  return textMatches(wantedServer, server ?? '') ? YES : NO
}

export function serverMatch({ any, except }: Patterns<string>, readings: Reading[]): Match {
  const matches = (pattern: string): Match => surest(readings, (reading) => toolMatch(pattern, reading))
  return surest(except, matches) >= LIKELY ? NO : surest(any, matches)
}
