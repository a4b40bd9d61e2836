// How a body is written between our markers, and read back.
import { missingFenceEnd } from './fences.ts'
import { isBlank } from './text.ts'

export interface Markers {
  begin: string
  end: string
  isBegin(line: string): boolean
  isEnd(line: string): boolean
  /** From a body's lines to the lines between the markers, and back. Neither has line endings. */
  wrap(body: string[]): string[]
  unwrap(inside: string[]): string[]
}

const IGNORE_START = '<!-- prettier-ignore-start -->'
const IGNORE_END = '<!-- prettier-ignore-end -->'
const FENCE_CLOSED = '<!-- kit:closed-fence -->'

/** A line that would be taken for one of ours or for the start of a merge conflict, after any backslashes. */
const RESERVED_IN_MARKDOWN = /^\\*(?:<!--\s*(?:kit:|prettier-ignore-)|<{7})/
const RESERVED_IN_LIST = /^#+ kit:(?:begin|end)/

/** Code blocks, which Prettier formats by their language. */
const REWRITTEN = /```|~~~/

export const MARKDOWN: Markers = {
  begin: '<!-- kit:begin (generated: edit .kit/ and run kit install) -->',
  end: '<!-- kit:end -->',
  isBegin: (line) => /^<!-- kit:begin.*-->[ \t\r\n]*$/.test(line),
  isEnd: (line) => /^<!-- kit:end -->[ \t\r\n]*$/.test(line),
  wrap(body) {
    const lines = body.map((line) => (RESERVED_IN_MARKDOWN.test(line) ? `\\${line}` : line))
    if (!body.some((line) => RESERVED_IN_MARKDOWN.test(line) || REWRITTEN.test(line))) return ['', ...lines, '']
    const fenceEnd = missingFenceEnd(lines)
    return ['', IGNORE_START, '', ...lines, ...(fenceEnd ? [fenceEnd, FENCE_CLOSED] : []), '', IGNORE_END, '']
  },
  unwrap(inside) {
    let lines = withoutMargins(inside)
    if (lines[0] === IGNORE_START && lines.at(-1) === IGNORE_END) lines = withoutMargins(lines.slice(1, -1))
    if (lines.at(-1) === FENCE_CLOSED) lines = lines.slice(0, -2)
    return lines.map((line) => (line[0] === '\\' && RESERVED_IN_MARKDOWN.test(line) ? line.slice(1) : line))
  },
}

export const IGNORE_LIST: Markers = {
  begin: '# kit:begin',
  end: '# kit:end',
  isBegin: (line) => /^# kit:begin[ \t\r\n]*$/.test(line),
  isEnd: (line) => /^# kit:end[ \t\r\n]*$/.test(line),
  wrap: (body) => body.map((line) => (RESERVED_IN_LIST.test(line) ? `#${line}` : line)),
  unwrap: (inside) =>
    inside.map((line) => (line.startsWith('##') && RESERVED_IN_LIST.test(line) ? line.slice(1) : line)),
}

function withoutMargins(lines: string[]): string[] {
  return lines.slice(isBlank(lines[0] ?? '') ? 1 : 0, isBlank(lines.at(-1) ?? '') ? -1 : undefined)
}

/** Whether a block whose body may hold fences begins at this line. */
export function beginsProtectedBlock(lines: string[], index: number): boolean {
  return MARKDOWN.isBegin(lines[index] ?? '') && lines[index + 2]?.startsWith(IGNORE_START) === true
}
