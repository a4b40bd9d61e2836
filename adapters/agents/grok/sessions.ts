// What only Grok Build's folders tell of a conversation. They lie at sessions/<working folder>/<id>, and are internal.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { attempt } from '../../../system/attempt.ts'
import { textIn } from '../../../system/text-in.ts'
import { type Payload, parsedRecord } from '../../../system/values.ts'

const NESTING = 8

/** Ids are in order of time, so the newest comes first. */
function foldersIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? []
  return names
    .sort()
    .reverse()
    .map((name) => `${folder}/${name}`)
}

/** A subagent names no parent, but the parent's folder lists it. It may have been given another working folder. */
function parentOf(session: string): string | undefined {
  const lists = (other: string): boolean => existsSync(`${other}/subagents/${basename(session)}`)
  return (
    foldersIn(dirname(session)).find(lists) ??
    foldersIn(dirname(dirname(session)))
      .flatMap(foldersIn)
      .find(lists)
  )
}

/** The folder of the conversation that a subagent belongs to. */
export function rootOf(subagent: string, left = NESTING): string | undefined {
  const parent = parentOf(subagent)
  return parent && left > 0 && fileIn(parent, 'summary.json').session_kind === 'subagent'
    ? rootOf(parent, left - 1)
    : parent
}

const fileIn = (session: string, name: string): Payload => parsedRecord(textIn(`${session}/${name}`)) ?? {}

/** As of the latest start. Undefined in any doubt. */
export function isHeadless(session: string): boolean | undefined {
  const { is_non_interactive: flag } = fileIn(session, 'prompt_context.json')
  return typeof flag === 'boolean' ? flag : undefined
}
