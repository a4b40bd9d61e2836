// Makes a text fit to be quoted in a message or a log.
import { hinted, KEYS, type KeyShape } from './keys.ts'

export const LABELS = ['secret', 'token', 'passw', 'key', 'credential']

/** Secrets that only their surroundings give away. The hints are in lower case, and the first group is kept. */
const LABELLED: KeyShape[] = [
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

/** `text` with keys, passwords and URL credentials blanked out. Errs on the side of hiding. */
export function redactSecrets(text: string): string {
  const lower = text.toLowerCase()
  const blanked = (shapes: KeyShape[], seen: string, from: string, blank: string): string =>
    shapes.reduce((rest, shape) => (hinted(seen, shape) ? rest.replace(shape[1], blank) : rest), from)
  return blanked(LABELLED, lower, blanked(Object.values(KEYS), text, text, '[secret]'), '$1[secret]')
}
