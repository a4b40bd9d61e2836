// `.kit/runtime/dispatcher.cjs`: connects an agent's codec or plugin to the kit's handlers.
import { existsSync, statSync } from 'node:fs'
import type { EventName } from '../kit/event.ts'
import { readInput, writeOutput } from './descriptors.ts'
import { type OwnProcess, ownProcess, sendAndEnd } from './hook-process.ts'
import type { Host } from './host.ts'
import { type Installation, openInstallation, type Start } from './installation.ts'
import { printLoadErrors, serveRequest } from './own-process-main.ts'
import { guestOf, parsePayload, readable } from './payload.ts'
import { isRepeat } from './repeats.ts'
import { saveCode } from './save-code.ts'

/** The work of a process that is started for one handler, or for `kit verify`. */
export const otherWork = (): Pick<typeof import('./own-process-main.ts'), 'printLoadErrors' | 'serveRequest'> => ({
  printLoadErrors,
  serveRequest,
})

/** Throws, before it has printed anything, if the run time is incomplete. Otherwise it ends the process. */
export function answer(start: Start, event: EventName, input = readInput()): void {
  const started = Date.now() - process.uptime() * 1000
  const installation = openInstallation(start, ownProcess.surroundings)
  const payload = parsePayload(input)
  const guest = guestOf(installation.plan.agents[start.agent]?.guests, payload)
  const agent = guest?.id ?? start.agent
  const { codec } = installation.adapter(agent)
  const standsDown = guest && (guest.served || isRepeat(start.project, input, payload))

  const decode = (): ReturnType<typeof codec.decode> => {
    const sent = readable(payload)
    return standsDown ? undefined : codec.decode(sent, event)
  }
  process.on('uncaughtException', ownProcess.interrupt)
  sendAndEnd(installation.run(agent, event, decode, started), (verdict) => {
    writeOutput(codec.encode(verdict, event, payload))
    saveCode(start.cache)
  })
}

/** For a personal kit, of any later version, that answers a hook command for this project too. */
export function open(start: Start): Pick<Host, 'dispatch'> & { ownProcess: OwnProcess } {
  const { run } = openInstallation(start, ownProcess.surroundings)
  return { ownProcess, dispatch: (event, decode, started = Date.now()) => run(start.agent, event, decode, started) }
}

export function plugin(start: Start): unknown {
  // The agent outlives an install, an uninstall and a change of branch. Each replaces a file in one of these.
  const stamp = (): string =>
    ['manifest.json', 'handlers']
      .map((name) => statSync(`${start.folder}/${name}`, { throwIfNoEntry: false })?.ctimeMs)
      .join()
  let opened = stamp()
  let installation = openInstallation(start)

  /** Undefined once the kit is gone. */
  function current(): Installation | undefined {
    const now = stamp()
    if (now === opened) return installation
    if (!existsSync(`${start.folder}/manifest.json`) && !existsSync(`${start.project}/.kit/kit.yaml`)) return undefined
    try {
      installation = openInstallation(start)
      opened = now
    } catch {
      // A run time that cannot be opened leaves the last one in force.
    }
    return installation
  }
  return installation.adapter(start.agent).plugin({
    project: start.project,
    wants: (event) => current()?.plan.agents[start.agent]?.events[event] !== undefined,
    dispatch: async (event, decode, started = Date.now()) => current()?.run(start.agent, event, decode, started) ?? {},
  })
}
