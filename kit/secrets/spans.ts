// Within one setting or command line, a secret is found exactly enough to put a variable in its place.
import { findSecret } from './keys.ts'

const LABEL =
  /secret|token|passw|passphrase|credential|cookie|authorization|signature|apikey|(^|[_-])(key|auth|pass|pwd?|pat|dsn|sig)_?\d*$/i
/** Labels of what leads to a secret, or is only about one. */
export const ABOUT =
  /[_-](file|path|dir|ur[il]|endpoint|name|env|var|type|mode|limit|ttl|header|stdin)$|^-*no-|tokens$/i

const VALUE = `(?:"(?<double>[^"]+)"|'(?<single>[^']+)'|(?<bare>[^\\s"'&;|<>()]+))`
const PATTERNS = [
  String.raw`(?:\bBearer|(?:^|[Aa]uthorization["']?: ?["']?)(?:Basic|[Tt]oken)) +(?<bare>[\w.~+/=-]{6,})`,
  // Addresses that are their own password.
  String.raw`(?:hooks\.slack\.com/\w+/|/api/webhooks/|api\.telegram\.org/bot)(?<bare>[^\s"']+)`,
  String.raw`(?<=://[^\s"']{1,300}/)(?<bare>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`,
  String.raw`://[^\s/@:]*:(?<bare>[^\s/]+)@`,
  String.raw`://(?<bare>[\w-]{12,})@`,
  String.raw`(?<!\S)(?:-u|--user)[ =]["']?[^\s:"']+:(?<bare>[^\s"']+)`,
  String.raw`(?<![\w-])(?<label>[\w-]+)(?:=|\\?["']: ?)(?=(?:\\(?="))?${VALUE})`,
  // A header starts its word or its quotes, which tells it from prose.
  String.raw`(?<=^|["'])(?<label>[\w-]+): ?(?!//)(?=(?<bare>[^\s"']+))`,
  String.raw`(?<!\S)(?<label>--[\w-]+) +(?!-)(?=${VALUE})`,
]

/** Whether `label`, the name of a variable, option or header, makes `value` a secret. */
export function isLabelled(label: string, value: string): boolean {
  const words = label.replace(/(?<=[a-z])(?=[A-Z])/g, '_')
  const harmless = /^(|true|false|none|Bearer|Basic|token|\d{1,2}|(\.{0,2}|~)\/[\w.-]+\/[\w./-]+)$/i.test(value)
  return LABEL.test(words) && !ABOUT.test(words) && !harmless
}

/** A known kind of key, or a long run of letters and digits that no person would type. */
export const isKey = (word: string): boolean =>
  findSecret(word) !== undefined || word.split(/[._+-]/).some((run) => run.length >= 20 && /\d.*[a-z].*\d/i.test(run))

/** A value that comes from elsewhere: a variable, or a command's output. */
export const isIndirect = (value: string): boolean => /^\$($|[{(]|[A-Z_]+\b)|^`|\$\{\w+(:-[^}]*)?\}/.test(value)

interface Span {
  start: number
  end: number
  label?: string
}

/** Where the secrets in one value or command line are, in order. */
export function secretSpans(text: string): Span[] {
  const spans: Span[] = []
  const add = (span: Span): void => {
    if (!spans.some(({ start, end }) => start < span.end && span.start < end)) spans.push(span)
  }
  for (const { groups = {}, indices } of PATTERNS.flatMap((source) => [...text.matchAll(new RegExp(source, 'dg'))])) {
    const form = ['double', 'single', 'bare'].find((name) => groups[name]) ?? ''
    const [start = 0, end = 0] = indices?.groups?.[form] ?? []
    const label = groups.label
    const value = text.slice(start, end).replace(/\\$/, '')
    if (!isIndirect(value) && (!label || isLabelled(label, value))) add({ start, end: start + value.length, label })
  }
  // After `@`, `#` or `sha256:` such a run is a version to pin.
  for (const { 0: word, index } of text.matchAll(/(?<![\w.+@#-]|sha\d{3}:)[\w.+-]{20,}/g)) {
    if (isKey(word)) add({ start: index, end: index + word.length })
  }
  return spans.sort((a, b) => a.start - b.start)
}

/** Whether the text of an environment file has a secret in it. A long line counts as one, unread. */
export function holdsSecret(text: string): boolean {
  const isSecret = (line: string): boolean => line.length > 2000 || secretSpans(line.replace(/\s*=\s*/, '=')).length > 0
  return findSecret(text) !== undefined || text.split('\n').some(isSecret)
}
