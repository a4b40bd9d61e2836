// Helpers for codecs. A payload is outside input: nothing about its shape is taken on trust.
import type { FileEdit, Tool, ToolKind } from '../../kit/event.ts'
import { editTool, readPatch } from '../../kit/patch.ts'
import { absolutePath } from '../../system/paths.ts'
import { shellWord } from '../../system/shell-words.ts'
import { isRecord, textOf } from '../../system/values.ts'

/** Text, or the text parts of a message or tool result. */
export function contentText(value: unknown): string {
  if (Array.isArray(value)) return value.flatMap((part) => contentText(part) || []).join('\n')
  return isRecord(value) ? contentText(value.text ?? value.content) : (textOf(value) ?? '')
}

/** A replaced result, for an agent that takes it only as the reason for a refusal. The model must not take it for one. */
export function resultAsReason(text: string, context: string | undefined): string {
  const lead = '[kit] The call ran, and was not refused. Its result is given in this form only to keep a secret out.'
  return [lead, context, text].filter(Boolean).join('\n\n')
}

export function plainTool(kind: ToolKind, name: string, input: unknown): Tool {
  return { kind, name, input, paths: [] }
}

export function shellTool(name: string, input: unknown, command: unknown): Tool {
  return { ...plainTool('shell', name, input), command: textOf(command) }
}

export function readTool(name: string, input: unknown, cwd: string, paths: unknown[]): Tool {
  return {
    ...plainTool('read', name, input),
    paths: paths.flatMap((path) => (textOf(path) ? absolutePath(cwd, `${path}`) : [])),
  }
}

/** An edit of one file: a whole new content, or a change if `replaced` is given. */
export function fileTool(
  name: string,
  input: unknown,
  cwd: string,
  file: { path: unknown; written: unknown; replaced?: unknown; action?: FileEdit['action'] },
): Tool {
  const path = textOf(file.path)
  const replaced = textOf(file.replaced)
  const action = file.action ?? (replaced === undefined ? 'write' : 'change')
  return editTool(
    name,
    input,
    path ? [{ path: absolutePath(cwd, path), action, written: textOf(file.written) ?? '', replaced }] : [],
  )
}

export function patchTool(name: string, input: unknown, cwd: string, patch: unknown): Tool {
  return editTool(name, input, readPatch(textOf(patch) ?? '', cwd))
}

export function sessionSource(source: unknown): 'startup' | 'resume' | 'clear' | 'compact' {
  return source === 'resume' || source === 'clear' || source === 'compact' ? source : 'startup'
}

/** One line for each question or answer of a dialog. */
export function dialog(questions: unknown[], answers: unknown[] = []): Pick<Tool, 'question' | 'answer'> {
  const lines = (texts: unknown[]): string =>
    texts.map((text) => [text ?? []].flat().join(', ').replaceAll('\n', ' ')).join('\n')
  return { question: lines(questions), answer: lines(answers).trim() ? lines(answers) : undefined }
}

/** The shell line that starts a program with these arguments. */
export function commandLine(words: unknown[]): string {
  return words.map((word) => shellWord(`${word}`)).join(' ')
}
