// Cursor sends the whole file for every edit, also for one of a single line.
import { readFileSync, statSync } from 'node:fs'
import type { FileEdit } from '../../../kit/event.ts'

const MOST_BYTES = 4_000_000

function textOnDisk(path: string): string {
  try {
    const found = statSync(path)
    return found.isFile() && found.size <= MOST_BYTES ? readFileSync(path, 'utf8') : ''
  } catch {
    return ''
  }
}

const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r?\n/)
const filled = (lines: string[]): number => lines.filter((line) => line.trim()).length

/** `lines`, less one of them for each of `others` that is the same. */
function without(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>()
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1)
  return lines.filter((line) => {
    const count = left.get(line) ?? 0
    left.set(line, count - 1)
    return count <= 0
  })
}

/** A write that keeps most lines of the file on disk is a change of the other lines. */
export function againstDisk(edit: FileEdit): FileEdit {
  if (edit.action !== 'write') return edit
  const before = linesOf(textOnDisk(edit.path))
  const after = linesOf(edit.written)
  const removed = without(before, after)
  if (filled(removed) * 2 >= filled(before)) return edit
  return { ...edit, action: 'change', written: without(after, before).join('\n'), replaced: removed.join('\n') }
}
