import type { FileEdit, Tool } from '../../../kit/event.ts'
import { editTool } from '../../../kit/patch.ts'
import { absolutePath } from '../../../system/paths.ts'
import { itemsOf, type Payload, recordOf, textOf } from '../../../system/values.ts'
import type { ExtensionDialect } from '../../families/extension.ts'
import { commandLine, dialog, plainTool, readTool, shellTool } from '../../families/payload.ts'
import {
  decodeTool,
  fieldValue,
  folderOf,
  formOf,
  questionsIn,
  type ToolForm,
  type ToolTable,
} from '../../families/tools.ts'
import { readEdits } from './edits.ts'

/** Up to two of `:1-5`, `:L3+2,9`, `:-20`, `:raw` and the like. */
const SELECTOR = /(?::(?:-?L?\d[\dL.,+-]*|raw|conflicts|img)){1,2}$/i

/** The agent takes off a `[x#ABCD]` header's brackets, and a `:` or `@` before an absolute path. */
const bare = (path: string): string =>
  path
    .replace(/^\s*\[(.+?)(?:#[0-9a-f]{4})?\]\s*$/i, '$1')
    .replace(/^:(?=[/\\~]|\.\.?[/\\]|[a-z]:)/i, '')
    .replace(/^@(?=[/~]|[a-z]:[/\\]|local:)/i, '')

/** The agent's own stores, such as `local://` and `skill://`, and the web. */
const isFile = (path: string): boolean => !/^(?:local:\/|(?!file:|conflict:)[a-z][a-z0-9+.-]+:\/\/)/i.test(path)

function editOf(name: string, input: Payload, cwd: string, given: FileEdit[]): Tool {
  const edits = given.map((edit) => ({ ...edit, path: bare(edit.path) })).filter(({ path }) => path)
  const files = edits.filter(({ path }) => isFile(path))
  if (files.length === 0 && edits.length > 0)
    return plainTool(edits.every(({ path }) => /^local:.*plan\.md$/i.test(path)) ? 'plan' : 'other', name, input)
  // `conflict://1` stands for a place in some file that was read earlier.
  const located = (path: string): string => (path.startsWith('conflict:') ? cwd : absolutePath(cwd, path))
  return editTool(
    name,
    input,
    files.map((edit) => ({ ...edit, path: located(edit.path) })),
  )
}

const changesOf = (paths: unknown[], written = ''): FileEdit[] =>
  paths.flatMap((path) => (textOf(path) ? { path: `${path}`, action: 'change', written } : []))

function languageServer(input: Payload, cwd: string): Tool {
  const { action, apply, file, new_name: renamed } = input
  const applies = action === 'code_actions' ? apply === true : /^rename(_file)?$/.test(`${action}`) && apply !== false
  if (!applies) return plainTool('other', 'lsp', input)
  return editOf('lsp', input, cwd, changesOf([file, action === 'rename_file' && renamed]))
}

function readOf(form: ToolForm, name: string, input: Payload, cwd: string): Tool {
  const given = [fieldValue(input, form.path) ?? (form.searches ? cwd : [])].flat().flatMap((one) => textOf(one) ?? [])
  const paths = given.flatMap((list) => list.split(';')).map((path) => bare(path.trim()).replace(SELECTOR, '') || cwd)
  const files = paths.filter(isFile)
  return files.length === 0 && paths.length > 0 ? plainTool('other', name, input) : readTool(name, input, cwd, files)
}

/** `hub` is a second shell: it starts a program, or types into one. */
function hubOf(input: Payload): Tool {
  const { op, application, args, text } = input
  if (op === 'start') return shellTool('hub', input, application && commandLine([application, ...itemsOf(args)]))
  return op === 'send' && textOf(text) ? shellTool('hub', input, text) : plainTool('other', 'hub', input)
}

/** Code is judged as the one-liner that would run it. */
function evalOf(input: Payload): Tool {
  const interpreter = /^py/.test(`${input.language}`) ? ['python3', '-c'] : ['node', '-e']
  return shellTool('eval', input, typeof input.code === 'string' && commandLine([...interpreter, input.code]))
}

function questionOf(input: Payload, result?: Payload): Tool {
  const questions = questionsIn(input.questions)
  // When the dialog times out, the agent picks an option by itself.
  const answers = itemsOf(result && (result.results ?? [result]))
    .map(recordOf)
    .map(({ timedOut, customInput, selectedOptions }) => (timedOut ? '' : (customInput ?? selectedOptions)))
  return { ...plainTool('question', 'ask', input), ...dialog(questions, answers) }
}

/** A decoder for one conversation. It remembers what `ast_edit` has staged, as the call that applies it names no file. */
export function toolReader(table: ToolTable): ExtensionDialect['tool'] {
  let staged: FileEdit[] = []

  function stage(input: Payload, cwd: string, result?: Payload): Tool {
    const written = itemsOf(input.ops).map((op) => textOf(recordOf(op).out))
    const edits = changesOf([input.paths].flat(), written.join('\n'))
    if (result) staged = [...staged, ...edits]
    return editOf('ast_edit', input, cwd, edits)
  }

  function write(input: Payload, cwd: string, result?: Payload): Tool | undefined {
    const path = textOf(input.path) ?? ''
    const device = /^xd:\/\/([^/?#]*)/i.exec(path.trim())?.[1]
    if (device === undefined)
      return editOf('write', input, cwd, [{ path, action: 'write', written: textOf(input.content) ?? '' }])
    if (device === 'propose') return plainTool('plan', device, input)
    // Any other write to `xd://<tool>` comes a second time, under that tool's name.
    if (device !== 'resolve' && device !== 'reject') return undefined
    const edits = device === 'resolve' ? staged : []
    if (result) staged = []
    return edits.length > 0 ? editOf('write', input, cwd, edits) : plainTool('other', 'write', input)
  }

  const quirks = new Map<string, typeof write>(
    Object.entries({ hub: hubOf, eval: evalOf, lsp: languageServer, ast_edit: stage, write }),
  )

  function toolOf(
    form: ToolForm | undefined,
    name: string,
    input: Payload,
    cwd: string,
    result?: Payload,
  ): Tool | undefined {
    const quirk = quirks.get(name)
    if (quirk) return quirk(input, cwd, result)
    if (form?.kind === 'read') return readOf(form, name, input, cwd)
    if (form?.kind === 'question') return questionOf(input, result)
    return form?.kind === 'edit' ? editOf(name, input, cwd, readEdits(input)) : decodeTool(form, name, input, cwd)
  }

  return (name, input, cwd, result) => {
    const form = formOf(table, name)
    const tool = toolOf(form, name, input, cwd, result)
    return tool && { tool, cwd: folderOf(form ?? (tool.kind === 'shell' ? table.bash : undefined), input, cwd) }
  }
}
