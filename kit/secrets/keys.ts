// Keys and tokens that their own shape gives away.
import { partsIn, textsIn } from '../../system/values.ts'

/** Compiling a pattern costs a hook call more than running it, so each is tried only if the text has one of its hints. */
export type KeyShape = [hints: string[], pattern: RegExp]

export const KEYS: Record<string, KeyShape> = {
  'private key': [['PRIVATE KEY'], /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\n|\s)+[\w+/=:,\\\s-]{40,}/g],
  'AWS access key': [['AKIA', 'ASIA'], /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  'GitHub token': [
    ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'],
    /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})/g,
  ],
  'GitLab token': [['glpat-'], /\bglpat-[\w-]{20,}/g],
  'Slack token': [['xox'], /\bxox[abeprs]-[A-Za-z0-9-]{20,}/g],
  'Stripe key': [['k_live_'], /\b[rs]k_live_[A-Za-z0-9]{20,}/g],
  'model API key': [['sk-'], /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{32,})/g],
  'Google API key': [['AIza'], /\bAIza[\w-]{35}/g],
  'npm token': [['npm_'], /\bnpm_[A-Za-z0-9]{36}/g],
  'PyPI token': [['pypi-'], /\bpypi-AgE[\w-]{50,}/g],
  'Hugging Face token': [['hf_'], /\bhf_[A-Za-z0-9]{34,}/g],
  'SendGrid key': [['SG.'], /\bSG\.[\w-]{22}\.[\w-]{43}/g],
}
const PLACEHOLDER = /example|dummy|placeholder|redacted|your[_-]|(\w)\1{7}/i

export const hinted = (text: string, [hints]: KeyShape): boolean => hints.some((hint) => text.includes(hint))

/** The kind of the first live-looking key in `text`, such as "GitHub token". Documentation placeholders do not count. */
export function findSecret(text: string): string | undefined {
  for (const [kind, shape] of Object.entries(KEYS)) {
    for (const [key] of hinted(text, shape) ? text.matchAll(shape[1]) : [])
      if (!PLACEHOLDER.test(key.slice(0, 100))) return kind
  }
  return undefined
}

/** The pattern of a private key runs on into whatever follows it. */
function withoutTail(key: string): string {
  if (!key.startsWith('-----')) return key
  const end = key.indexOf('-----END')
  if (end > 0) return key.slice(0, end).trimEnd()
  const last = [...key.matchAll(/[A-Za-z\d+/=]{30,}/g)].at(-1)
  return last ? key.slice(0, last.index + last[0].length) : ''
}

/** Each live-looking key in a text, or in the texts of a list or an object. */
export function keysIn(value: unknown): string[] {
  const found = new Set<string>()
  const text = textsIn(value).join('\0')
  const shapes = Object.values(KEYS)
  const present = partsIn(
    text,
    shapes.flatMap(([hints]) => hints),
  )
  for (const [hints, pattern] of shapes) {
    for (const [key] of hints.some((hint) => present.includes(hint)) ? text.matchAll(pattern) : [])
      if (!PLACEHOLDER.test(key.slice(0, key[0] === '-' ? 40 : 100))) found.add(withoutTail(key))
  }
  return [...found].filter(Boolean)
}
