// The one shell string that starts the run time. Agents trust a hook by this text, so it must never change.
import type { EventName } from '../../kit/event.ts'
import type { Adapter } from '../adapter.ts'

export const RUNTIME = '.kit/runtime'
export const ENTRY = `${RUNTIME}/hook.cjs`

export const NO_RUNTIME = `[kit] ${ENTRY} is missing or broken, so no handler can run. Restore it from git, or run kit install.`

export function isOurCommand(command: unknown): boolean {
  return typeof command === 'string' && command.includes(ENTRY)
}

/**
 * Code that makes a function of the entry's `source`. To `require` the file, Node would first parse the project's
 * package.json, and fail while that has a merge conflict.
 */
export function entryFunction(source: string): string {
  return `Function('module','require','__dirname',${source})`
}

/**
 * Walks up from where the agent started (`startVariable`, else the working folder) to the project, and stops at the
 * git root. Between its double quotes there is no `"`, `$`, backtick, `%`, `!` or backslash, so sh, PowerShell and cmd
 * all pass it on unchanged. Without a run time it denies in JSON, because PowerShell turns exit status 2 into 1.
 */
export function hookCommand(
  { id, encode }: Pick<Adapter, 'id' | 'encode'>,
  event: EventName,
  startVariable?: string,
): string {
  const verdict =
    event === 'PreToolUse'
      ? { deny: NO_RUNTIME }
      : event === 'StatusLine'
        ? { status: NO_RUNTIME }
        : { warn: NO_RUNTIME }
  const lines = `${encode(verdict, event)}`.trim().split('\n')
  const fallback = lines.map(
    (line) => `console.log(${line.startsWith('{') ? `JSON.stringify(${line.replaceAll('"', "'")})` : `'${line}'`})`,
  )
  const load = `${entryFunction(`f.readFileSync(d+'/${ENTRY}','utf8')`)}(m,require,d+'/${RUNTIME}')`
  const script = [
    `var p=require('path'),f=require('fs'),m={},d=p.resolve(${startVariable ? `process.env.${startVariable}||` : ''}'.')`,
    `for(;;d=p.dirname(d))if(f.existsSync(d+'/.kit/kit.yaml')||f.existsSync(d+'/.git')||d==p.dirname(d))break`,
    `if(f.existsSync(d+'/.kit/kit.yaml'))try{${load};m.exports.main('${id}','${event}')}catch(e){${fallback.join(';')}}`,
  ]
  // Each thread of V8's pool has to be started and stopped, and a call this short gives them nothing to do.
  return `node --v8-pool-size=1 -e "${script.join(';')}"`
}
