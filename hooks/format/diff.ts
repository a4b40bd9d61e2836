// Compares texts line by line, by Myers' algorithm.

/** The old lines from `start` up to `end` give way to the new ones from `newStart` up to `newEnd`. */
export interface Hunk {
  start: number
  end: number
  newStart: number
  newEnd: number
}

/** Time and memory grow with its square. Texts that differ by more lines get one hunk for all the differences. */
const MOST_DIFFERENCES = 3000

/** Without a BOM, and with LF for CRLF. */
export function plain(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')
}

/** Each with its line ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset)
}

/** Entry `i` of round `d` is the furthest old line that `i` removals and `d - i` insertions lead to. */
type Round = Int32Array

function comesByInsertion(previous: Round, i: number): boolean {
  return i === 0 || (i < previous.length && (previous[i - 1] as number) < (previous[i] as number))
}

function stepFrom(previous: Round, i: number): number {
  return comesByInsertion(previous, i) ? (previous[i] ?? 0) : (previous[i - 1] as number) + 1
}

function search(old: string[], next: string[]): Round[] | undefined {
  const rounds: Round[] = []
  for (let d = 0; d <= MOST_DIFFERENCES; d++) {
    const previous = rounds.at(-1) ?? new Int32Array()
    const round = new Int32Array(d + 1)
    rounds.push(round)
    for (let i = 0; i <= d; i++) {
      const shift = d - 2 * i
      let at = stepFrom(previous, i)
      while (at < old.length && old[at] === next[at + shift]) at++
      round[i] = at
      if (at === old.length && at + shift === next.length) return rounds
    }
  }
  return undefined
}

export function hunksBetween(old: string[], next: string[]): Hunk[] {
  const rounds = search(old, next)
  if (!rounds) return [{ start: 0, end: old.length, newStart: 0, newEnd: next.length }]
  const hunks: Hunk[] = []
  let i = (rounds.length - 1 + old.length - next.length) / 2
  for (let d = rounds.length - 1; d > 0; d--) {
    const previous = rounds[d - 1] as Round
    const removed = comesByInsertion(previous, i) ? 0 : 1
    const end = stepFrom(previous, i)
    const newEnd = end + d - 2 * i
    const from = { start: end - removed, newStart: newEnd - (1 - removed) }
    const later = hunks.at(-1)
    if (later?.start === end && later.newStart === newEnd) Object.assign(later, from)
    else hunks.push({ ...from, end, newEnd })
    i -= removed
  }
  return hunks.reverse()
}

/** The indexes of the lines of `next` that `old` lacks. */
export function addedLines(old: string[], next: string[]): number[] {
  return hunksBetween(old, next).flatMap(({ newStart, newEnd }) => range(newStart, newEnd))
}
