import { BracketEditor, createdValue, isSpent } from './bracket-edit.ts'
import { attachTraces, collectTraces, offsetIn, print, sourceValue, type Value } from './brackets.ts'
import { type Editor, refusalAt, type SourceText } from './format.ts'
import { PLAIN } from './items.ts'
import { jsonSpan } from './json-read.ts'
import { eolOf, withoutEol } from './text.ts'
import type { Traces } from './types.ts'
import { describePath } from './values.ts'

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|(\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)|,/g

/** A file of only comments gets its object on a new line, and keeps its lack of a final newline. */
const aroundNewRoot = (text: string, eol: string): [before: string, after: string] =>
  text === '' || text.endsWith('\n') ? [text, eol] : [text + eol, '']

export function jsonEditor(source: SourceText, traces: Traces): Editor {
  const { text } = source
  const span = jsonSpan(source)
  const eol = eolOf(text)

  const root: Value = span ? sourceValue(text, span) : createdValue(false)
  const [before, after] = span ? [text.slice(0, span.start), text.slice(span.end)] : aroundNewRoot(text, eol)
  const indentStep = /\n([ \t]+)"/.exec(root.text)?.[1] ?? PLAIN.indentStep
  const editor = new BracketEditor(root, { ...PLAIN, tokens: TOKENS, eol, indentStep }, (at) => {
    const message = `${describePath(at)} is there twice, so it is not clear which one to edit`
    return refusalAt(source, span && offsetIn(span, at), message, 'Merge the two into one, then run the command again.')
  })
  attachTraces(traces, (at) => editor.find(at))
  return {
    set: (at, value) => editor.set(at, value),
    append: (at, value) => editor.append(at, value),
    remove: (at) => editor.remove(at),
    print() {
      if (!root.opened || !isSpent(root.opened)) return before + print(root) + after
      return after ? before + after.replace(/^\r?\n/, '') : withoutEol(before)
    },
    traces() {
      const found = { containers: [], separators: {} }
      collectTraces(root, [], found)
      return found
    },
  }
}
