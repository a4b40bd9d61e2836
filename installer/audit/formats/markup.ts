// HTML in which every value is text unless it was itself built here.
import { oneLine } from './digest.ts'

export class Markup {
  readonly source: string

  constructor(source: string) {
    this.source = source
  }
}

export type Content = Markup | string | number | false | undefined | Content[]

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source
  if (Array.isArray(content)) return content.map(sourceOf).join('')
  if (content === false || content === undefined) return ''
  return oneLine(`${content}`).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.reduce((source, string, at) => source + sourceOf(values[at - 1]) + string))
}

/** A sentence whose backticks mark code. */
export const prose = (text: string): Content =>
  text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? html`<code>${piece}</code>` : piece))
