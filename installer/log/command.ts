// Shows what handlers denied, asked, warned of or failed at in this project, on this machine.
import { Refusal } from '../../kit/errors.ts'
import { LOG_DAYS, logFolder } from '../../runtime/log.ts'
import type { LogEntry } from '../../runtime/log-entry.ts'
import { print, printJson } from '../cli/terminal.ts'
import { findProject } from '../project/root.ts'
import { readLog } from './read.ts'
import { entryLines, tallies, tallyLine } from './show.ts'
import { sinceTime } from './since.ts'

interface Options {
  C?: string
  json?: boolean
  since?: string
  summary?: boolean
}

function entriesIn(folder: string, since: number): LogEntry[] {
  try {
    return readLog(folder, since)
  } catch (error) {
    const { code, path = folder } = error as NodeJS.ErrnoException
    throw new Refusal({
      file: path,
      message: `the log cannot be read (${code}).`,
      next: 'Delete it to start a new one.',
    })
  }
}

export function run(_: string[], { C, json, since, summary }: Options): number {
  const entries = entriesIn(logFolder(findProject(C)), sinceTime(since))
  if (json) printJson({ entries, ...(summary && { summary: tallies(entries) }) })
  else if (entries.length === 0) print(`Nothing was logged here in the last ${since ?? `${LOG_DAYS} days`}.`)
  else print(summary ? tallies(entries).map(tallyLine).join('\n') : entries.map(entryLines).join('\n\n'))
  return 0
}
