// Finds the transcripts to replay, and sorts them into conversations.
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Transcript, TranscriptLine, Transcripts } from '../../adapters/transcript.ts'
import { transcriptsUnder } from '../../adapters/transcript.ts'
import { type Problem, Refusal } from '../../kit/errors.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { isInside } from '../../system/real-paths.ts'
import { textOf } from '../../system/values.ts'
import { linesOf } from './lines.ts'

export interface TranscriptReader extends Transcripts {
  agent: string
  name: string
  folders: Transcript['folders']
}

export interface FoundTranscript extends Transcript {
  reader: TranscriptReader
  /** The time of its first dated record, or 0. */
  start: number
}

/** The main agent's transcript, then those of its subagents. */
export type PastConversation = [FoundTranscript, ...FoundTranscript[]]

/** How many records may come before the first that tells whose transcript it is. */
const OPENING_LINES = 20

export const timeOf = ({ record }: TranscriptLine): number => Date.parse(textOf(record.timestamp) ?? '') || 0

/** Undefined for a file that is no transcript, and an empty list for one in which nothing was said. */
function identify(file: string, readers: TranscriptReader[]): FoundTranscript[] | undefined {
  // Reading a pipe or a device might never end.
  if (!statSync(file).isFile()) return undefined
  let reader: TranscriptReader | undefined
  let start = 0
  for (const line of linesOf(file)) {
    reader ??= readers.find(({ recognises }) => recognises(line.record))
    start ||= timeOf(line)
    if ((reader && start) || line.number >= OPENING_LINES) break
  }
  const head = reader?.head(linesOf(file))
  return (
    reader &&
    (head ? [{ ...head, conversation: head.conversation || file, file, folders: reader.folders, reader, start }] : [])
  )
}

/** Each subagent joins the conversation that started it, or the one that started its parent. */
function conversationsOf(found: FoundTranscript[]): PastConversation[] {
  const parents = new Map(found.map(({ subagent, conversation }) => [subagent, conversation]))
  const rooted = found.map((one) => {
    const chain = new Set([one.conversation])
    for (const id of chain) chain.add(parents.get(id) ?? id)
    return { ...one, conversation: [...chain].at(-1) as string }
  })
  const inOrder = rooted.sort((one, other) => one.start - other.start || (one.file < other.file ? -1 : 1))
  return groupsOf(inOrder, ({ reader, conversation }) => `${reader.agent} ${conversation}`).flatMap((group) => {
    const [first, ...copies] = group.filter(({ subagent }) => !subagent)
    const subagents = group.filter(({ subagent }) => subagent)
    return first
      ? [[first, ...subagents] as PastConversation, ...copies.map((copy): PastConversation => [copy])]
      : [group]
  })
}

export class Search {
  /** The files that were passed over. */
  readonly problems: Problem[] = []
  private readonly readers: TranscriptReader[]
  private readonly since: number

  constructor(readers: TranscriptReader[], since: number) {
    this.readers = readers
    this.since = since
  }

  /** The conversations that the agents have kept of `project`. */
  ofProject(project: string): PastConversation[] {
    const files = this.readers.flatMap(({ places, folders }) => places(project, folders).flatMap(transcriptsUnder))
    const all = conversationsOf(unique(files).flatMap((file) => this.opened(file) ?? []))
    return this.recent(all.filter(([{ cwd }]) => cwd && isInside(project, cwd)))
  }

  /** The conversations in these files, and under these folders. */
  named(paths: string[]): PastConversation[] {
    const byFile = new Map(paths.flatMap((path) => this.at(path)).map((one) => [one.file, one]))
    const asked = new Set(byFile.keys())
    const besides = paths.flatMap((path) => byFile.get(resolve(path))?.reader.subagentFiles?.(resolve(path)) ?? [])
    for (const file of unique(besides)) {
      const [one] = byFile.has(file) ? [] : (this.opened(file) ?? [])
      if (one?.subagent) byFile.set(file, one)
    }
    return this.recent(conversationsOf([...byFile.values()]).filter((all) => all.some(({ file }) => asked.has(file))))
  }

  private recent(conversations: PastConversation[]): PastConversation[] {
    return conversations.filter(([{ file }]) => statSync(file).mtimeMs >= this.since)
  }

  private at(path: string): FoundTranscript[] {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (stats?.isDirectory())
      return transcriptsUnder(resolve(path)).flatMap((file) => this.opened(file) ?? this.unknown(file))
    if (!stats?.isFile()) {
      const message = stats ? 'it is not a plain file.' : 'there is no such file.'
      throw new Refusal({
        file: path,
        message,
        next: "Name a transcript or a folder of them, or none for this project's.",
      })
    }
    const before = this.problems.length
    const found = this.opened(resolve(path)) ?? this.unknown(path)
    if (this.problems.length > before) throw new Refusal(this.problems.slice(before))
    return found
  }

  private unknown(file: string): FoundTranscript[] {
    const names = this.readers.map(({ name }) => name).join(', ')
    const next = `Name a .jsonl file that one of these wrote: ${names}.`
    this.problems.push({ file, line: 1, message: 'it is not a transcript that kit can read.', next })
    return []
  }

  private opened(file: string): FoundTranscript[] | undefined {
    try {
      return identify(file, this.readers)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (!code) throw error
      this.problems.push({ file, message: `it cannot be read (${code}).`, next: 'Check its permissions.' })
      return []
    }
  }
}
