// Judges a tool by its fields when its name says nothing: it is new, a plugin's, or that of another agent.
import type { FileEdit, Tool } from '../../kit/event.ts'
import { editTool } from '../../kit/patch.ts'
import { isRecord, itemsOf, type Payload, recordOf } from '../../system/values.ts'
import { commandLine, fileTool, patchTool, plainTool, readTool, shellTool } from './payload.ts'

// Field names are compared in lower case and without `_`.
const COMMAND = /^(command|commandline|cmd)$/
const PATH = /^((file|target|absolute|relative|notebook)?paths?|(target)?files?|filename)$/
const WRITTEN = /^(contents?|(file|new|code)(text|content|string|str|source))$/
const REPLACED = /^old(text|content|string|str)$/

/** These take a path, and give only the names in it. */
const LISTS = /glob|^ls$|list|find/i
const DELETES = /delete|remove/i
const CHANGES = /write|edit|create|insert|replace|append|patch|move|rename/i

function valuesOf(input: Payload, field: RegExp): unknown[] {
  return Object.keys(input).flatMap((key) => (field.test(key.replaceAll('_', '').toLowerCase()) ? [input[key]] : []))
}

const textsOf = (input: Payload, field: RegExp): string[] =>
  valuesOf(input, field)
    .flat()
    .filter((value) => typeof value === 'string')

/** `part` is the input, or a member of a list in it. `paths` are the files of the whole call. */
function editsIn(name: string, part: Payload, paths: string[], cwd: string): FileEdit[] {
  const [written] = textsOf(part, WRITTEN)
  const [replaced] = textsOf(part, REPLACED)
  if (written === undefined && replaced === undefined) return []
  const own = textsOf(part, PATH)
  return (own.length > 0 ? own : paths).flatMap(
    (path) => fileTool(name, part, cwd, { path, written, replaced }).edits ?? [],
  )
}

function onFiles(name: string, input: Payload, cwd: string): Tool | undefined {
  const parts = [input, ...Object.values(input).flatMap(itemsOf).filter(isRecord)]
  const paths = parts.flatMap((part) => textsOf(part, PATH)).filter((path) => path && !/^(?!file)\w\w+:\/\//.test(path))
  if (paths.length === 0) return undefined
  const edits = parts.flatMap((part) => editsIn(name, part, paths, cwd))
  if (edits.length > 0) return editTool(name, input, edits)
  if (!DELETES.test(name) && !CHANGES.test(name))
    return LISTS.test(name) ? undefined : readTool(name, input, cwd, paths)
  const action = DELETES.test(name) ? 'delete' : 'change'
  const untold = paths.flatMap((path) => fileTool(name, input, cwd, { path, written: '', action }).edits ?? [])
  return editTool(name, input, untold)
}

/** `shell` with a command, `edit` with a patch or a path and new text, `read` with a path alone, else `other`. */
export function unknownTool(name: string, given: unknown, cwd: string): Tool {
  const input = recordOf(given)
  const patch = [given, ...Object.values(input)].find(
    (value) => typeof value === 'string' && /^\s*\*\*\* Begin Patch/.test(value),
  )
  const files = onFiles(name, input, cwd)
  if (patch && !files) return patchTool(name, given, cwd, patch)
  const [value] = valuesOf(input, COMMAND)
  const command = Array.isArray(value) ? commandLine(value) : value
  // Beside a path, one word is what to do with that file, such as `view` or `create`.
  if (typeof command === 'string' && !(files && /^\w*$/.test(command))) return shellTool(name, given, command)
  return files ?? plainTool('other', name, given)
}
