import { isDeepStrictEqual } from 'node:util'
import { lineAt, Refusal, unlessRefused } from '../../kit/errors.ts'
import { asStored, isRecord } from '../../system/values.ts'
import { offsetIn } from './brackets.ts'
import { type Editor, type Format, refusalAt, type SourceText, type Table } from './format.ts'
import { jsonEditor } from './json-edit.ts'
import { jsonSpan, readJson } from './json-read.ts'
import { splitBom } from './text.ts'
import { TomlEditor } from './toml-edit.ts'
import { readToml, tomlOffset } from './toml-read.ts'
import type { Edit, Path, Spliced, Traces } from './types.ts'
import { childOf, containerAt, describePath, removeAt, setAt, valueAt } from './values.ts'
import { YamlEditor } from './yaml-edit.ts'
import { readYamlFile, yamlOffset } from './yaml-read.ts'

const JSONC: Format = {
  read: readJson,
  offsetOf: (source, at) => {
    const span = jsonSpan(source)
    return span && offsetIn(span, at)
  },
  edit: jsonEditor,
  mapName: 'an object',
}

const TOML: Format = {
  read: readToml,
  offsetOf: tomlOffset,
  edit: (source, traces) => new TomlEditor(source, traces),
  mapName: 'a table',
}

const YAML: Format = {
  read: readYamlFile,
  offsetOf: yamlOffset,
  edit: (source, traces) => new YamlEditor(source, traces),
  mapName: 'a map',
}

function formatOf(file: string): Format {
  if (/\.ya?ml$/i.test(file)) return YAML
  return /\.toml$/i.test(file) ? TOML : JSONC
}

function sourceOf(file: string, text: string): SourceText {
  return { file, text: splitBom(text)[1] }
}

/** The file's plain data. Of duplicate JSON keys the last wins; `splice` refuses to edit at or below one. */
export function readValue(file: string, text: string): Record<string, unknown> {
  return formatOf(file).read(sourceOf(file, text))
}

export function lineOf(file: string, text: string, at: Path): number | undefined {
  const source = sourceOf(file, text)
  const offset = formatOf(file).offsetOf(source, at)
  return offset === undefined ? undefined : lineAt(source.text, offset)
}

/** Applies the edits in order. Setting what is already there, or removing what is not, changes no byte. */
export function splice(file: string, text: string | undefined, edits: Edit[], traces: Traces): Spliced {
  const format = formatOf(file)
  const [bom, original] = splitBom(text ?? '')
  const source = { file, text: original }
  const expected = format.read(source)
  const editor = format.edit(source, traces)
  for (const edit of edits) {
    checkParents(source, expected, edit)
    apply(editor, expected, edit)
  }

  const edited = editor.print()
  if (edited !== original && !readsAs({ file, text: edited }, expected)) {
    throw new Refusal({
      file,
      message: 'cannot be edited safely: the result would not read back as intended',
      next: 'Please report this as a bug in kit, with the layout of the file but none of its secrets.',
    })
  }
  const { containers, separators } = editor.traces()
  return {
    text: bom + edited,
    traces: { ...(containers.length > 0 && { containers }), ...(Object.keys(separators).length > 0 && { separators }) },
  }
}

function checkParents(source: SourceText, root: Table, { op, at }: Edit): void {
  const refuse = (path: Path, problem: string): Refusal => {
    const offset = formatOf(source.file).offsetOf(source, path)
    return refusalAt(
      source,
      offset,
      `${describePath(path)} ${problem}`,
      'Fix or remove it, then run the command again.',
    )
  }
  const { mapName } = formatOf(source.file)
  let parent: unknown = root
  for (const [depth, key] of (op === 'append' ? [...at, 0] : at).entries()) {
    const wantsList = typeof key === 'number'
    const [fits, kind] = wantsList ? [Array.isArray(parent), 'a list'] : [isRecord(parent), mapName]
    if (parent !== undefined && !fits) throw refuse(at.slice(0, depth), `must be ${kind}`)
    parent = childOf(parent, key)
    if (wantsList && parent === undefined && op !== 'remove' && depth < at.length) {
      throw refuse(at.slice(0, depth), `has no item ${key}`)
    }
  }
}

/** Makes one edit twice: in the text, and in the plain data that the text must read as afterwards. */
function apply(editor: Editor, expected: Table, edit: Edit): void {
  const { at } = edit
  const old = valueAt(expected, at)
  if (edit.op === 'remove') {
    if (old === undefined) return
    const gone = editor.remove(at)
    removeAt(expected, at)
    for (let depth = at.length - 1; depth >= gone.length; depth--) {
      const parent = at.slice(0, depth)
      if (Object.keys(valueAt(expected, parent) as object).length === 0) removeAt(expected, parent)
    }
    return
  }
  const value: unknown = asStored(edit.value)
  if (edit.op === 'append') {
    editor.append(at, value)
    const list = containerAt(expected, at, true) as unknown[]
    list.push(value)
  } else if (!isDeepStrictEqual(old, value)) {
    editor.set(at, value, old)
    setAt(expected, at, value)
  }
}

function readsAs(source: SourceText, expected: Table): boolean {
  const found = unlessRefused(() => formatOf(source.file).read(source))
  return isDeepStrictEqual(found, expected)
}
