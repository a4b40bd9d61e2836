// Recognises credentials in text. Every pattern runs in linear time.

/** Compiling a pattern costs a hook call more than running it, so each is tried only if the text has one of its hints. */
type Shape = [hints: string[], pattern: RegExp]

const KEYS: Record<string, Shape> = {
  'private key': [['PRIVATE KEY'], /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\n|\s)+[\w+/=:,\\\s-]{40,}/g],
  'AWS access key': [['AKIA', 'ASIA'], /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  'GitHub token': [['gh', 'github_pat_'], /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})/g],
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

const LABELS = ['secret', 'token', 'passw', 'key', 'credential']

/** Secrets that only their surroundings give away. The hints are in lower case, and the first group is kept. */
const LABELLED: Shape[] = [
  [LABELS, /((?<![\w-])--?[\w-]{0,20}(?:secret|token|passw(?:or)?d|key) ["']?)(?![$-])[^\s"']{4,}/gi],
  [['='], /((?:\b[A-Z\d_]{1,40}_(?:KEY|PASS|PAT|AUTH)|[?&](?:key|sig|auth))=["']?)(?!\$)[^\s"'&]{4,}/g],
  [['-u'], /(\s(?:-u|--user) ["']?[^\s:]{1,100}:)(?!\$)[^\s"']+/g],
  [['authorization'], /(\bAuthorization: token )(?!\$)[^\s"']+/gi],
  [['hooks', 'telegram'], /(hooks\.slack\.com\/\w+\/|\/api\/webhooks\/|api\.telegram\.org\/bot)(?!\$)[^\s"']+/g],
  [['://'], /(:\/\/)[^\s/@]{1,300}(?=@)/g],
  [['bearer', 'basic'], /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g],
  [
    LABELS,
    /((?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|credential)\w{0,20}(?:["']?\s?[:=]\s?| is )["']?)(?![${])[^\s"',;&]{4,}/gi,
  ],
]

const hinted = (text: string, [hints]: Shape): boolean => hints.some((hint) => text.includes(hint))

/** The kind of the first live-looking key in `text`, such as "GitHub token". Documentation placeholders do not count. */
export function findSecret(text: string): string | undefined {
  for (const [kind, shape] of Object.entries(KEYS)) {
    for (const [key] of hinted(text, shape) ? text.matchAll(shape[1]) : [])
      if (!PLACEHOLDER.test(key.slice(0, 100))) return kind
  }
  return undefined
}

/** `text` with keys, passwords and URL credentials blanked out. Errs on the side of hiding. */
export function redactSecrets(text: string): string {
  const lower = text.toLowerCase()
  const blanked = (shapes: Shape[], seen: string, from: string, blank: string): string =>
    shapes.reduce((rest, shape) => (hinted(seen, shape) ? rest.replace(shape[1], blank) : rest), from)
  return blanked(LABELLED, lower, blanked(Object.values(KEYS), text, text, '[secret]'), '$1[secret]')
}
