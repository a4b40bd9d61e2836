import { basename } from 'node:path'
import { resolved, xdgFolder } from '../system/paths.ts'

export const stateRoot = (): string => xdgFolder(process.env.XDG_STATE_HOME, '.local/state')

/** Compiled code, shared by all projects, so that a new clone or work tree starts warm. */
export function codeFolder(): string {
  return `${stateRoot()}/code`
}

/** Two 32-bit FNV-1a sums with different primes. Loading `node:crypto` would cost a hook call more than all its work. */
export function shortHash(text: string): string {
  let low = 0x811c9dc5
  let high = 0x811c9dc5
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193)
    high = Math.imul(high ^ text.charCodeAt(index), 0x5bd1e995)
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36)
}

/** By hand, because compiling a pattern would cost each hook call more. */
function isPlain(text: string): boolean {
  for (let at = 0; at < text.length; at++)
    if (!'abcdefghijklmnopqrstuvwxyz0123456789_-'.includes(text.charAt(at))) return false
  return true
}

const withPlainSigns = (text: string): string => (isPlain(text) ? text : text.replace(/[^\w-]/g, '_'))

/** Any text as one file name. */
export function safeName(text: string): string {
  const isSafe = text.length > 0 && text.length <= 64 && text[0] !== '_' && text[0] !== '-' && isPlain(text)
  return isSafe ? text : `${withPlainSigns(text.slice(-40))}.${shortHash(text)}`
}

/** Where this machine keeps all it knows about one work tree. `project` is a real path. */
export function projectState(project: string): string {
  return resolved(stateRoot(), `projects/${withPlainSigns(basename(project).slice(0, 40))}-${shortHash(project)}`)
}
