/** The line ending that most of the text's lines have. */
export function eolOf(text: string): string {
  let balance = 0
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1))
    balance += text[at - 1] === '\r' ? 1 : -1
  return balance > 0 ? '\r\n' : '\n'
}

/** Lines with their endings, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}

export function withoutEol(line: string): string {
  return line.endsWith('\n') ? line.slice(0, line.endsWith('\r\n') ? -2 : -1) : line
}

export function isBlank(text: string): boolean {
  return !/[^ \t\r\n]/.test(text)
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? ''
}

/** The byte order mark and the rest. The second form is how the mark looks in a file read as Latin-1. */
export function splitBom(text: string): [bom: string, rest: string] {
  const bom = /^(?:\uFEFF|\xEF\xBB\xBF)/.exec(text)?.[0] ?? ''
  return [bom, text.slice(bom.length)]
}
