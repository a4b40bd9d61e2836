// Takes from a formatter's result only what lies within the edited lines.

import { type Hunk, hunksBetween, linesOf, plain, range } from './diff.ts'

function isWithin({ start, end }: Hunk, edited: Set<number>): boolean {
  if (start === end) return edited.has(start - 1) || edited.has(start)
  return range(start, end).every((line) => edited.has(line))
}

/** A text without the spacing and the marks that formatters add and remove. */
function substance(text: string): string {
  return text.replace(/[\s'";,()]/g, '')
}

/** The lines that have substance, by how much of it comes before them. */
function linesByOffset(lines: string[], start: number, end: number): Map<number, number> {
  const found = new Map<number, number>()
  let offset = 0
  for (const line of range(start, end)) {
    const { length } = substance(lines[line] ?? '')
    if (length > 0) found.set(offset, line)
    offset += length
  }
  return found
}

/** A diff joins changes to neighbouring lines. They part wherever an old and a new line start at the same word. */
function splitUp(hunk: Hunk, old: string[], next: string[]): Hunk[] {
  const before = old.slice(hunk.start, hunk.end)
  const after = next.slice(hunk.newStart, hunk.newEnd)
  if (substance(before.join('')) !== substance(after.join(''))) return [hunk]
  const newLines = linesByOffset(next, hunk.newStart, hunk.newEnd)
  const pieces: Hunk[] = []
  let { start, newStart } = hunk
  for (const [offset, end] of linesByOffset(old, hunk.start, hunk.end)) {
    const newEnd = newLines.get(offset)
    if (offset === 0 || newEnd === undefined) continue
    pieces.push({ start, end, newStart, newEnd })
    start = end
    newStart = newEnd
  }
  return [...pieces, { ...hunk, start, newStart }]
}

function indentOf(line = ''): string {
  return /^[ \t]*/.exec(line)?.[0] ?? ''
}

/** The hunks to apply. Where the other lines are indented in another way, the edited ones stay in step with them. */
function chosen(hunks: Hunk[], edited: Set<number>, old: string[], next: string[]): Hunk[] {
  const reindents = ({ start, end, newStart, newEnd }: Hunk): boolean =>
    start < end && newStart < newEnd && !!old[start]?.trim() && indentOf(old[start]) !== indentOf(next[newStart])
  const keptIndents = new Set(
    hunks.filter((hunk) => !isWithin(hunk, edited) && reindents(hunk)).map(({ start }) => indentOf(old[start])),
  )
  return hunks.filter(
    (hunk) => isWithin(hunk, edited) && !(reindents(hunk) && keptIndents.has(indentOf(old[hunk.start]))),
  )
}

/** `text` with the hunks applied. It keeps its BOM, and new lines end like those whose place they take. */
function applied(text: string, hunks: Hunk[], next: string[]): string {
  const bom = text.startsWith('\ufeff') ? '\ufeff' : ''
  const lines = linesOf(text.slice(bom.length))
  const pieces = [bom]
  let done = 0
  for (const { start, end, newStart, newEnd } of hunks) {
    const model = lines[start]?.endsWith('\n') ? lines[start] : lines[start - 1]
    const ending = model?.endsWith('\r\n') ? '\r\n' : '\n'
    pieces.push(lines.slice(done, start).join(''), next.slice(newStart, newEnd).join('').replaceAll('\n', ending))
    done = end
  }
  return pieces.join('') + lines.slice(done).join('')
}

/** Undefined if the formatter fails, or if the edited lines cannot be formatted apart from the others. */
export function formatLines(
  text: string,
  edited: Set<number>,
  format: (text: string) => string | undefined,
): string | undefined {
  const formatted = format(text)
  // Lines that end in a lone CR would be taken for one.
  if (formatted === undefined || /\r(?!\n)/.test(text + formatted)) return undefined
  const old = linesOf(plain(text))
  const next = linesOf(plain(formatted))
  const hunks = hunksBetween(old, next).flatMap((hunk) => (isWithin(hunk, edited) ? hunk : splitUp(hunk, old, next)))
  const taken = chosen(hunks, edited, old, next)
  const result = applied(text, taken, next)
  if (taken.length === hunks.length || taken.length === 0) return result
  // Half of a change can break the code or alter its meaning. If it has not, the formatter arrives at the same text.
  return plain(format(result) ?? '') === plain(formatted) ? result : undefined
}
