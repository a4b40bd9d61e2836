// `managed.cjs`: the file that a machine-wide hook starts. It runs in every project, and takes orders from none.
import { resolve } from 'node:path'
import type { EventName } from '../kit/event.ts'
import { codeCache } from './code-cache.ts'
import { readInput, writeOutput } from './descriptors.ts'
import { ownProcess, sendAndEnd } from './hook-process.ts'
import type { Codec } from './host.ts'
import { parsePayload, readable } from './payload.ts'
import { openPersonal } from './user/personal.ts'
import { placeOf } from './user/project-kit.ts'
import { isTrusted } from './user/trust.ts'

/** `start` is the folder where the agent started. Throws, before it has printed anything, if the run time is incomplete. */
export function main(agent: string, event: EventName, start: string): void {
  const started = Date.now() - process.uptime() * 1000
  // Windows would look for a program in the project's folder first.
  if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1'
  // Without cached code: that lies in the state folder, which a project can move and fill.
  const cache = codeCache(__dirname)
  const { codec } = cache.load(`agents/${agent}`, { require }) as { codec: Codec }
  const { project } = placeOf(resolve(start))
  const here = { folder: __dirname, project, agent, cache }
  const dispatch = openPersonal(here, isTrusted(project), ownProcess.surroundings, 'managed')({ replaced: [] })
  const payload = parsePayload(readInput())
  process.on('uncaughtException', ownProcess.interrupt)
  const pending = dispatch(event, () => codec.decode(readable(payload), event), started)
  sendAndEnd(pending, (verdict) => writeOutput(codec.encode(verdict, event, payload)))
}
