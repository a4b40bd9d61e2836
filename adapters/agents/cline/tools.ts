// Hooks get the model's own input, in any of the shapes that Cline then accepts.

import type { Tool } from '../../../kit/event.ts'
import { attempt } from '../../../system/attempt.ts'
import { isRecord, mapTexts, type Payload, recordOf, textOf } from '../../../system/values.ts'
import { commandLine, contentText, dialog, plainTool, readTool, shellTool } from '../../families/payload.ts'
import { decodeTool, formOf, type ToolTable } from '../../families/tools.ts'

/** Cline also takes a list or an object that the model sent as JSON text. */
export function parsed(value: unknown): unknown {
  const looksLikeJson = typeof value === 'string' && /^\s*[[{]/.test(value)
  return looksLikeJson ? (attempt(() => JSON.parse(value)) ?? value) : value
}

function pathsIn(given: unknown): string[] {
  const value = parsed(given)
  if (Array.isArray(value)) return value.flatMap(pathsIn)
  if (!isRecord(value)) return typeof value === 'string' ? [value] : []
  return ['files', 'paths', 'file_paths', 'path', 'file_path', 'filePath'].flatMap((key) => pathsIn(value[key]))
}

function commandsIn(given: unknown): string[] {
  const value = parsed(given)
  if (Array.isArray(value)) return value.flatMap(commandsIn)
  if (!isRecord(value)) return typeof value === 'string' ? [value] : []
  const { commands, command, args, cmd } = value
  const line = Array.isArray(args) && args.length > 0 ? commandLine([command, ...args]) : command
  return [commands, line, cmd].flatMap(commandsIn)
}

/** `input` with each of its commands changed for the one that is given at its place. Undefined if that cannot be done. */
export function withCommands(input: unknown, given: (string | undefined)[]): unknown {
  const old = commandsIn(input)
  const wanted = old.map((command, index) => given[index] ?? command)
  const changed = mapTexts(input, (text) => wanted[old.indexOf(text)] ?? text)
  return JSON.stringify(commandsIn(changed)) === JSON.stringify(wanted) ? changed : undefined
}

/** Each command of a call runs in a shell of its own, and so is a call of its own. */
export function toolsOf(table: ToolTable, name: string, input: unknown, cwd: string): Tool[] {
  const form = formOf(table, name)
  if (!form) return [decodeTool(form, name, parsed(input), cwd)]
  const { kind } = form
  const fields = recordOf(parsed(input))
  if (kind === 'shell') {
    const commands = commandsIn(input)
    return (commands.length > 0 ? commands : [undefined]).map((command) => shellTool(name, input, command))
  }
  if (kind === 'read') return [readTool(name, input, cwd, pathsIn(input))]
  if (kind === 'question') return [{ ...plainTool(kind, name, input), ...dialog([fields.question]) }]
  const inserts = (fields.insert_line ?? false) !== false
  return [decodeTool(inserts ? { ...form, action: 'change' } : form, name, input, cwd, fields)]
}

/** A failed command or edit does not set `isError`. `index` picks one command's part of the result. */
export function outcome({ kind }: Tool, { output, isError }: Payload, index: number): Partial<Tool> {
  const parts = [kind === 'shell' && Array.isArray(output) ? output[index] : output].flat()
  const textIn = (part: unknown): string =>
    contentText(recordOf(part).result) || textOf(recordOf(part).error) || contentText(part)
  const text = parts.map(textIn).join('\n')
  const failed = isError === true || parts.some((part) => recordOf(part).success === false)
  return { output: text, failed, ...(kind === 'question' && !failed && { answer: text }) }
}
