import type { FileEdit, Tool } from './event.ts'
import { absolutePath } from './paths.ts'

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/

/** The files that a `*** Begin Patch` text touches. Agents accept indented headers, CRLF and a heredoc around it. */
export function readPatch(patch: string, cwd: string): FileEdit[] {
  const edits: FileEdit[] = []
  for (const raw of patch.split('\n')) {
    const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw
    const current = edits.at(-1)
    if (current && line[0] === '+') current.written += `${line.slice(1)}\n`
    else if (current && line[0] === '-') current.replaced = `${current.replaced ?? ''}${line.slice(1)}\n`
    else {
      const [, verb, name] = HEADER.exec(line.trim()) ?? []
      if (!name?.trim()) continue
      if (verb === 'Move to' && current) current.action = 'delete'
      const action = verb === 'Add File' ? 'write' : verb === 'Delete File' ? 'delete' : 'change'
      edits.push({ path: absolutePath(cwd, name.trim()), action, written: '' })
    }
  }
  return edits
}

export function editTool(name: string, input: unknown, edits: FileEdit[]): Tool {
  const paths = [...new Set(edits.map(({ path }) => path))]
  return { kind: 'edit', name, input, paths, edits, written: edits.map(({ written }) => written).join('') }
}
