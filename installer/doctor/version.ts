// An agent's installed version against the project's pin, what the kit needs, and the newest that was tested.
import { type Check, note, ok, problem } from '../../adapters/doctor.ts'
import { isOlder } from '../../adapters/support.ts'
import { TOOL_EVENTS, TOOL_KINDS } from '../../kit/event.ts'
import type { AgentInstall } from '../verify/subject.ts'

export function versionChecks({ adapter, version: pin, registrations }: AgentInstall, installed: string): Check[] {
  const { name, events, tools, tested } = adapter
  const kinds = new Set(
    registrations.flatMap((one) => (TOOL_EVENTS.includes(one.event) ? (one.tools ?? TOOL_KINDS) : [])),
  )
  const absent = [
    ...registrations.map(({ event }) => ({ what: event, since: events[event]?.since })),
    ...[...kinds].map((kind) => ({ what: `hooks on ${kind} tools`, since: tools[kind]?.since })),
  ].filter(({ since }) => isOlder(installed, since))
  const upgrade = (to: string | undefined): string => `Upgrade ${name} to ${to} or later.`
  const checks: Check[] = []

  if (isOlder(installed, pin))
    checks.push(
      problem('version', `${installed} is older than ${pin}, the oldest that this project serves.`, upgrade(pin)),
    )
  if (absent.length > 0) {
    const message = `${installed} lacks what the kit uses: ${absent.map(({ what, since }) => `${what} (${since})`).join(', ')}.`
    const needed = absent.reduce((newest, gap) => (isOlder(newest.since, gap.since) ? gap : newest)).since
    const accepted = absent.every(({ since }) => isOlder(pin, since))
    checks.push(
      accepted
        ? note('version', `${message} The project's pin allows for that.`)
        : problem('version', message, upgrade(needed)),
    )
  }
  if (isOlder(tested, installed))
    checks.push(
      note(
        'version',
        `${installed} is newer than ${tested}, the newest that was tested. \`kit verify\` shows whether it works.`,
      ),
    )
  return checks.length > 0 ? checks : [ok('version', `${installed} has what the kit needs.`)]
}
