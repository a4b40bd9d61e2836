// The values to blank from a tool's output. Each is blanked wherever it stands, so an ordinary word must not be one.
// This runs after every call, where compiling a pattern would cost more than all the rest.

import { unique } from '../../system/grouped.ts'
import { LABELS } from './quoting.ts'
import { ABOUT, isKey, secretSpans } from './spans.ts'

const SECRET_ENDINGS = ['secret', 'token', 'password', 'passwd', 'passphrase', 'credential', 'credentials', 'apikey']
/** These count only as a word of their own. */
const SECRET_WORDS = ['key', 'auth', 'pass', 'pw', 'pwd', 'pat', 'salt']
const PUBLIC_NAMES = 'public publishable git_config_ gpg_key sort_key partition_key cache_key primary_key'.split(' ')
const STOCK_VALUES =
  ' true false none null yes no on off postgres mysql redis root admin guest user pass password secret test dev local minioadmin changeme change-me change_me '
const STOCK_PARTS = ['example', 'dummy', 'placeholder', 'redacted', 'your_', 'your-', 'xxxx', '****', '00000000']

const isPublic = (lower: string): boolean => lower === 'pwd' || PUBLIC_NAMES.some((part) => lower.includes(part))

function isSecretName(name: string): boolean {
  let end = name.length
  while (end > 0 && '0123456789_'.includes(name.charAt(end - 1))) end--
  const lower = name.slice(0, end).toLowerCase()
  const isLastWord = (word: string): boolean => {
    const at = end - word.length
    return (
      lower.endsWith(word) &&
      (at === 0 || name[at - 1] === '_' || (name[at] !== lower[at] && name[at - 1] === lower[at - 1]))
    )
  }
  return (SECRET_ENDINGS.some((ending) => lower.endsWith(ending)) || SECRET_WORDS.some(isLastWord)) && !isPublic(lower)
}

/** A default, a placeholder, a small number, a reference or a path. */
function isStock(value: string): boolean {
  const lower = value.slice(0, 100).toLowerCase()
  if (value.length < 4 || STOCK_VALUES.includes(` ${lower} `)) return true
  if (STOCK_PARTS.some((part) => lower.includes(part))) return true
  const mayLead = '<$./~'.includes(value.charAt(0)) || value[1] === ':'
  return (
    mayLead &&
    /^(<.*>$|\$(\{|\(|[A-Z_]+$)|(\.{1,2}|~)\/|\/[a-z.][a-z\d_.-]{0,20}(\/|$)|\/Users\/|[A-Za-z]:\\)/.test(value)
  )
}

/** A short or plain password could be any word or number, so it is known only together with what leads up to it. */
function recognisable(value: string, lead: string): string[] {
  if (isStock(value)) return []
  const isPlain = (): boolean =>
    [...(value.charAt(0).toLowerCase() + value.slice(1))].every(
      (sign) => (sign >= 'a' && sign <= 'z') || '_-'.includes(sign),
    )
  const isDistinct = value.length >= 12 || (value.length >= 6 && !isPlain() && Number.isNaN(Number(value)))
  return [isDistinct ? value : lead + value]
}

/** Undefined for an address that has no password. */
function passwordsInUrl(url: string): string[] | undefined {
  const start = url.indexOf('://')
  const host = url.slice(start + 3).split('/')[0] ?? ''
  const colon = host.indexOf(':')
  const at = host.lastIndexOf('@')
  if (colon < 0 || at < colon) return undefined
  const user = host.slice(0, colon)
  const password = host.slice(colon + 1, at)
  return password === user ? [] : recognisable(password, `://${user}:`)
}

function secretsInUrl(name: string, url: string): string[] {
  if (!['hook', 'dsn', '?'].some((sign) => (name + url).toLowerCase().includes(sign))) return []
  return secretSpans(url).flatMap(({ start, end }) => (end - start >= 12 ? url.slice(start, end) : []))
}

/** A name such as `SECRET_KEY_BASE` says so only together with a value that no person would type. */
function isLikelySecret(name: string, value: string): boolean {
  const lower = name.toLowerCase()
  const isLabelled = value.length >= 20 && LABELS.some((label) => lower.includes(label))
  return isLabelled && !isPublic(lower) && !ABOUT.test(name) && isKey(value)
}

/** The texts that give away the secret in a variable, if it holds one. `lead` is what its line has before the value. */
export function secretsOfSetting(name: string, value: string, lead = `${name}=`): string[] {
  const isNamed = isSecretName(name)
  if (value.includes('://')) {
    const found = passwordsInUrl(value) ?? (isNamed ? undefined : secretsInUrl(name, value))
    if (found) return found
  }
  const whole = isNamed || isLikelySecret(name, value) ? recognisable(value, lead) : []
  const lines = whole.length > 0 ? value.replaceAll('\\n', '\n').split('\n') : []
  const long = lines.map((line) => line.trim()).filter((line) => line.length >= 20 && !line.startsWith('-----'))
  return unique([...whole, ...long])
}
