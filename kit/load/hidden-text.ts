// Finds text in a fetched kit that the model would read, and a reviewer would not see.
import { isAscii, isUtf8 } from 'node:buffer'
import { lineAt } from '../errors.ts'
import type { KitFiles } from '../model.ts'
import { PARTS } from '../parts.ts'
import type { Layer } from './layer.ts'
import type { FileAndLine, Problems } from './problems.ts'

const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}`
const tags = (letters: string): string =>
  [...letters].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('')
/** The only emoji that are spelt with tag characters. */
const FLAGS = new RegExp(`\u{1f3f4}(?:${['gbeng', 'gbsct', 'gbwls'].map(tags).join('|')})\u{e007f}`, 'gu')

/** Emoji and joined scripts put at most two invisible characters in a row, and none inside a Latin word. */
const HIDING: [what: string, source: string][] = [
  ['invisible tag characters', String.raw`[\u{e0000}-\u{e007f}]`],
  ['a character that changes the direction of text', String.raw`[\u202a-\u202e\u2066-\u2069]`],
  ['a run of invisible characters', `${INVISIBLE}{3}`],
  ['an invisible character inside a word', String.raw`(?<=[A-Za-z])(?!\u00ad)${INVISIBLE}+(?=[A-Za-z])`],
  ['a variation selector with nothing to vary', String.raw`(?<!\p{Script=Han})[\u{e0100}-\u{e01ef}]`],
]

export interface Hidden {
  /** Such as "invisible tag characters (U+E0041)". */
  what: string
  line: number
}

export function hiddenIn(given: string): Hidden | undefined {
  if (!new RegExp(INVISIBLE, 'u').test(given)) return undefined
  const text = given.replace(FLAGS, '')
  for (const [what, source] of HIDING) {
    const found = new RegExp(source, 'u').exec(text)
    const code = found?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')
    if (found) return { what: `${what} (U+${code})`, line: lineAt(text, found.index) }
  }
  return undefined
}

const hiddenInFile = (bytes: Buffer): Hidden | undefined =>
  isAscii(bytes) || !isUtf8(bytes) ? undefined : hiddenIn(bytes.toString())

/** In its files, and in its values, where a YAML escape may have put it. */
function hiddenInItem({ files = {}, ...values }: { name: string; files?: KitFiles }): Hidden | undefined {
  const inFiles = Object.values(files).map(({ bytes }) => hiddenInFile(bytes))
  return inFiles.find(Boolean) ?? hiddenIn(JSON.stringify(values).replace(/\\./g, ' '))
}

/** An item does not know its files, so they are searched again. That happens only on the way to a refusal. */
function placesWithHiddenText({ folder }: Layer): (Hidden & FileAndLine)[] {
  return [...folder.inputs.keys()].flatMap((path) => {
    const hidden = hiddenInFile(folder.file(path).bytes)
    return hidden ? { ...hidden, file: folder.show(path) } : []
  })
}

/** `disabled` items are never installed, so they may hold anything. */
export function refuseHiddenText(layer: Layer, disabled: string[], problems: Problems): void {
  const { source } = layer.folder
  if (source.origin !== 'remote') return
  let places: (Hidden & FileAndLine)[] | undefined
  for (const part of PARTS) {
    for (const item of layer[part]) {
      const key = `${part}/${item.name}`
      const hidden = !disabled.includes(key) && hiddenInItem(item)
      if (!hidden) continue
      places ??= placesWithHiddenText(layer)
      const alike = places.filter(({ what }) => what === hidden.what)
      const { file = source.label, line } = alike.find((one) => one.file?.includes(`/${item.name}`)) ?? alike[0] ?? {}
      problems.refuse(
        { file, line },
        `${key} holds ${hidden.what}, which can hide text from a reviewer.`,
        `Ask its owners to remove that, or add ${key} to \`disable\`.`,
      )
    }
  }
}
