// Entries, as they look on the terminal.
import type { LogEntry } from '../../runtime/log-entry.ts'
import { figure, harmless, padded, type Style, styled, wrapped } from '../cli/terminal.ts'

const STYLES: Partial<Record<LogEntry['verdict'], Style>> = { deny: 'red', fail: 'red', allowed: 'green' }

/** Recorded text on one line, so that it cannot pass for another entry, and without the marks that carry styles. */
export const asText = (text: string): string =>
  harmless(text.replace(/\r?\n/g, ' ⏎ ').replace(/[\ufdd0-\ufdef]/g, '\ufffd'))

/** As `kit skip` takes it. */
const nameOf = ({ item, rule }: LogEntry | LogTally): string =>
  asText(item.replace(/^hooks\//, '') + (rule ? `/${rule}` : ''))

export function localTime(time: string): string {
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return ''
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export function entryLines(entry: LogEntry): string {
  const { time, agent, verdict, subject, reason } = entry
  const shown = styled(STYLES[verdict] ?? 'yellow', asText(verdict))
  return [
    `${styled('dim', localTime(time))}  ${shown}  ${styled('bold', nameOf(entry))}  ${styled('dim', asText(agent))}`,
    `  ${asText(subject)}`,
    wrapped('  ', asText(reason)),
  ].join('\n')
}

export interface LogTally {
  item: string
  rule?: string
  verdict: LogEntry['verdict']
  count: number
}

/** The most frequent first. */
export function tallies(entries: LogEntry[]): LogTally[] {
  const found = new Map<string, LogTally>()
  for (const { item, rule, verdict } of entries) {
    const key = JSON.stringify([item, rule, verdict])
    found.set(key, { item, rule, verdict, count: (found.get(key)?.count ?? 0) + 1 })
  }
  return [...found.values()].sort((one, other) => other.count - one.count)
}

export function tallyLine(tally: LogTally): string {
  return `${figure(tally.count).padStart(6)}  ${padded(asText(tally.verdict), 10)}  ${nameOf(tally)}`
}
