import { unique } from '../system/grouped.ts'
import { absolutePath } from '../system/paths.ts'
import type { FileEdit, Tool } from './event.ts'

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/

const ACTIONS: Record<string, FileEdit['action']> = { 'Add File': 'write', 'Delete File': 'delete' }

interface PatchedFile {
  edit: FileEdit
  added: string[]
  removed: string[]
}

function startFile(verb: string, path: string, files: PatchedFile[]): PatchedFile {
  const previous = files.at(-1)
  if (verb === 'Move to' && previous) previous.edit.action = 'delete'
  const file: PatchedFile = { edit: { path, action: ACTIONS[verb] ?? 'change', written: '' }, added: [], removed: [] }
  files.push(file)
  return file
}

/** The files that a `*** Begin Patch` text touches. Agents accept indented headers, CRLF and a heredoc around it. */
export function readPatch(patch: string, cwd: string): FileEdit[] {
  const files: PatchedFile[] = []
  let current: PatchedFile | undefined
  for (const line of patch.replaceAll('\r\n', '\n').split('\n')) {
    if (current && line[0] === '+') current.added.push(line.slice(1))
    else if (current && line[0] === '-') current.removed.push(line.slice(1))
    else {
      const [, verb = '', name = ''] = HEADER.exec(line.trim()) ?? []
      if (name.trim()) current = startFile(verb, absolutePath(cwd, name.trim()), files)
    }
  }
  const text = (lines: string[]): string => [...lines, ''].join('\n')
  return files.map(({ edit, added, removed }) => ({
    ...edit,
    written: text(added),
    ...(removed.length > 0 && { replaced: text(removed) }),
  }))
}

export function editTool(name: string, input: unknown, edits: FileEdit[]): Tool {
  const paths = unique(edits.map(({ path }) => path))
  return { kind: 'edit', name, input, paths, edits, written: edits.map(({ written }) => written).join('') }
}
