// Recognises credentials in text. Every pattern runs in linear time.

const KEYS: [kind: string, pattern: RegExp][] = [
  ['private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\n|\s)+[\w+/=:,\\\s-]{40,}/g],
  ['AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ['GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})/g],
  ['GitLab token', /\bglpat-[\w-]{20,}/g],
  ['Slack token', /\bxox[abeprs]-[A-Za-z0-9-]{20,}/g],
  ['Stripe key', /\b[rs]k_live_[A-Za-z0-9]{20,}/g],
  ['model API key', /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{32,})/g],
  ['Google API key', /\bAIza[\w-]{35}/g],
  ['npm token', /\bnpm_[A-Za-z0-9]{36}/g],
  ['PyPI token', /\bpypi-AgE[\w-]{50,}/g],
  ['Hugging Face token', /\bhf_[A-Za-z0-9]{34,}/g],
  ['SendGrid key', /\bSG\.[\w-]{22}\.[\w-]{43}/g],
]
const PLACEHOLDER = /example|dummy|placeholder|redacted|your[_-]|(\w)\1{7}/i

/** Secrets that only their surroundings give away. The first group is kept. */
const LABELLED = [
  /((?<![\w-])--?[\w-]{0,20}(?:secret|token|passw(?:or)?d|key) ["']?)(?![$-])[^\s"']{4,}/gi,
  /((?:\b[A-Z\d_]{1,40}_(?:KEY|PASS|PAT|AUTH)|[?&](?:key|sig|auth))=["']?)(?!\$)[^\s"'&]{4,}/g,
  /(\s(?:-u|--user) ["']?[^\s:]{1,100}:)(?!\$)[^\s"']+/g,
  /(\bAuthorization: token )(?!\$)[^\s"']+/gi,
  /(hooks\.slack\.com\/\w+\/|\/api\/webhooks\/|api\.telegram\.org\/bot)(?!\$)[^\s"']+/g,
  /(:\/\/)[^\s/@]{1,300}(?=@)/g,
  /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g,
  /((?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|credential)\w{0,20}(?:["']?\s?[:=]\s?| is )["']?)(?![${])[^\s"',;&]{4,}/gi,
]

/** The kind of the first live-looking key in `text`, such as "GitHub token". Documentation placeholders do not count. */
export function findSecret(text: string): string | undefined {
  for (const [kind, pattern] of KEYS) {
    for (const [key] of text.matchAll(pattern)) if (!PLACEHOLDER.test(key.slice(0, 100))) return kind
  }
  return undefined
}

/** `text` with keys, passwords and URL credentials blanked out. Errs on the side of hiding. */
export function redactSecrets(text: string): string {
  const keyless = KEYS.reduce((rest, [, pattern]) => rest.replace(pattern, '[secret]'), text)
  return LABELLED.reduce((rest, pattern) => rest.replace(pattern, '$1[secret]'), keyless)
}
