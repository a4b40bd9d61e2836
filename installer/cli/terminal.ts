// All output goes through here, so that no text from a kit or a repository can steer the terminal.
import { fstatSync } from 'node:fs'
import { writeOutput } from '../../runtime/descriptors.ts'
import { unicodeEscape } from '../../system/escapes.ts'

const STYLES = ['bold', 'dim', 'green', 'yellow', 'red'] as const
export type Style = (typeof STYLES)[number]

// Styles travel through the text as noncharacters, and become escape codes only after the text has been cleaned.
const START = 0xfdd0
const END = '\ufdef'
const STYLED = /([\ufdd0-\ufdd4])([^\ufdef]*)\ufdef/g
const MARKS = /[\ufdd0-\ufdef]/g
const UNSAFE = /[^\n\t -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g

export const styled = (style: Style, text: string): string =>
  String.fromCharCode(START + STYLES.indexOf(style)) + text + END

/** The first test spares a piped run the cost of opening Node's streams. */
export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() && require('node:tty').isatty(descriptor)
}

export function columns(): number {
  return Number(process.env.COLUMNS) || (isTerminal(1) && process.stdout.columns) || 80
}

/** Control characters and direction overrides, spelt out. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, unicodeEscape)
}

/** The result could not be printed. The work that it reports may well be done. */
export class OutputLost extends Error {}

export function print(text: string, descriptor: 1 | 2 = 1): void {
  let shown = harmless(text)
  if (!process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(descriptor)) {
    const colours = (require('picocolors') as typeof import('picocolors')).createColors(true)
    shown = shown.replace(STYLED, (_, mark: string, inner: string) =>
      colours[STYLES[mark.charCodeAt(0) - START] ?? 'dim'](inner),
    )
  }
  try {
    writeOutput(`${shown.replace(MARKS, '')}\n`, descriptor)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    // EPIPE: the reader has had enough, as `head` does.
    if (code !== 'EPIPE' && descriptor === 1) throw new OutputLost(`cannot print the result (${code}).`)
  }
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}

export const widthOf = (text: string): number => text.replace(MARKS, '').length
export const padded = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)))

/** `text` as one paragraph after `lead`, broken between words. Later lines are indented by `hang`. */
export function wrapped(lead: string, text: string, hang = widthOf(lead)): string {
  const width = Math.max(columns(), hang + 20)
  const lines: string[] = []
  let line = lead
  text
    .trim()
    .split(/\s+/)
    .forEach((word, index) => {
      if (index > 0 && widthOf(line) + 1 + widthOf(word) > width) {
        lines.push(line)
        line = ' '.repeat(hang) + word
      } else line += index > 0 ? ` ${word}` : word
    })
  return [...lines, line].join('\n')
}

/** With thousands separators. `toLocaleString` would load ICU, which costs more than a small install. */
export const figure = (value: number): string => `${value}`.replace(/\B(?=(\d{3})+$)/g, ',')
export const count = (amount: number, noun: string): string => `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`

/** At most `most` names, and how many more there are. */
export function someOf(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${figure(names.length - most)} more` : '')
}
