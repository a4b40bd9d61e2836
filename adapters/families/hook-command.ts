// The one shell string that starts the run time. People approve it by eye, and agents trust it by its text: it has to
// stay short, and must never change.
import type { EventName } from '../../kit/event.ts'
import type { Adapter } from '../adapter.ts'
import { isUserCommand } from './user-entry.ts'

export const RUNTIME = '.kit/runtime'
export const ENTRY = `${RUNTIME}/hook.cjs`

/** For want of a run time. The command has no room for more. */
export const BROKEN = '[kit] broken: run kit install'

const OPENING = `node -e "/*runs kit's hooks*/`

/** As 0.1.0 wrote it, which is what an update or an uninstall may find. */
const FIRST_OPENING = `node --v8-pool-size=1 -e "var p=require('path'),f=require('fs'),m={},d=p.resolve(`

/** Ours is one `node -e` and nothing else. A command that only names the run time, or wraps ours, is the user's. */
export function isOurCommand(command: unknown): boolean {
  if (typeof command !== 'string') return false
  if (!command.includes(ENTRY)) return isUserCommand(command)
  return [OPENING, FIRST_OPENING].some((opening) => command.startsWith(opening)) && /^[^"]*"[^"]*"$/.test(command)
}

/** Whether any string among these values, however deep, is our command. */
export function containsOurCommand(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(containsOurCommand)
    : isOurCommand(value)
}

/** What differs between agents in the command. */
export interface HookStart {
  /** The variable that holds the folder where the agent started, if a hook's working folder may be another. */
  startVariable?: string
  /** The agent looks for its hooks above an empty `.git` folder, so the command has to as well. */
  passesEmptyGitFolder?: boolean
  /** A shorter denial that the agent also obeys, where its usual one does not fit. */
  briefDenial?(reason: string): object
}

/** Code that prints the agent's answer when the run time cannot start. */
function fallback(encode: Adapter['encode'], event: EventName, { briefDenial }: HookStart): string {
  if (event === 'StatusLine') return `console.log('${BROKEN}')`
  const denial = briefDenial ? JSON.stringify(briefDenial(BROKEN)) : encode({ deny: BROKEN }, event)
  const answer = `${event === 'PreToolUse' ? denial : encode({ warn: BROKEN }, event)}`
  return `console.log(JSON.stringify(${answer.replace(/"(\w+)":/g, '$1:').replaceAll('"', "'")}))`
}

/**
 * Walks up from where the agent started to the project, and stops at the git root. Between its double quotes there is
 * no `"`, `$`, backtick, `%`, `!` or backslash, so sh, PowerShell and cmd all pass it on unchanged. Without a run time
 * it denies in JSON, because PowerShell turns exit status 2 into 1.
 */
export function hookCommand(
  { id, encode }: Pick<Adapter, 'id' | 'encode'>,
  event: EventName,
  launch: HookStart = {},
): string {
  const start = launch.startVariable ? `process.env.${launch.startVariable}||'.'` : "'.'"
  // The second test finds the `.git` file of a work tree or a submodule.
  const isGitRoot = launch.passesEmptyGitFolder ? "has('/.git/HEAD')||has('/.git')>has('/.git/')" : "has('/.git')"
  // `node -e` provides `fs`. The length of the path ends a walk that finds neither a kit nor a repository.
  const walk = `for(d=${start},has=f=>fs.existsSync(d+f);;d+='/..')if((k=has('/.kit/kit.yaml'))||${isGitRoot}||d[999])break`
  // `require` would first parse the project's package.json, and fail while that has a merge conflict.
  const run = `if(k)module.load(d+'/${ENTRY}'),module.exports.main('${id}','${event}')`
  return `${OPENING}try{${walk};${run}}catch{${fallback(encode, event, launch)}}"`
}
