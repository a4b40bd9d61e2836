// The glob matcher. It builds no regular expression from a pattern, so its cost is bounded by pattern length times text length.

const MOST_ALTERNATIVES = 256

export function hasWildcard(text: string): boolean {
  return text.includes('*') || text.includes('?') || text.includes('[')
}

/** Whether `pieces` cover all `length` places, where a star takes any number of them and any other piece one. */
function fitsWithStars(
  pieces: readonly string[],
  length: number,
  star: string,
  fits: (piece: string, at: number) => boolean,
): boolean {
  let next = 0
  let lastStar = -1
  let afterStar = 0
  for (let at = 0; at < length; ) {
    const piece = pieces[next]
    if (piece === star) {
      lastStar = next++
      afterStar = at
    } else if (piece !== undefined && fits(piece, at)) {
      next++
      at++
    } else if (lastStar < 0) return false
    else {
      next = lastStar + 1
      at = ++afterStar
    }
  }
  while (pieces[next] === star) next++
  return next === pieces.length
}

function letterMatches(piece: string, letter: string): boolean {
  if (piece.length === 1) return piece === '?' || piece === letter
  const negated = piece[1] === '!' || piece[1] === '^'
  const ranges = [...piece.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)]
  return negated !== ranges.some(([, from = '', to = from]) => from <= letter && letter <= to)
}

/** One name against `*`, `?` and `[a-z]`. As in the shell, a wildcard does not match a leading dot, unless `dots` says so. */
export function nameMatches(pattern: string, name: string, dots = false): boolean {
  if (pattern === name) return true
  if (!hasWildcard(pattern) || pattern.length > 255 || (name[0] === '.' && pattern[0] !== '.' && !dots)) return false
  const pieces = pattern.includes('[') ? (pattern.match(/\[[^\]]+\]|./gs) ?? []) : pattern.split('')
  return fitsWithStars(pieces, name.length, '*', (piece, at) => letterMatches(piece, name[at] as string))
}

/** Any text against a pattern whose only wildcard is `*`. */
export function textMatches(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text
  const parts = pattern.split('*')
  const first = parts.shift() as string
  const last = parts.pop() as string
  if (!text.startsWith(first) || !text.endsWith(last)) return false
  let at = first.length
  for (const part of parts) {
    at = text.indexOf(part, at)
    if (at < 0) return false
    at += part.length
  }
  return at <= text.length - last.length
}

/** `a.{js,ts}` gives `a.js` and `a.ts`. Throws past 256 alternatives. */
export function withoutBraces(glob: string): string[] {
  const globs = [glob]
  for (let index = 0; index < globs.length; ) {
    const one = globs[index] as string
    const found = /\{([^{},]*,[^{}]*)\}/.exec(one)
    if (!found) {
      index++
      continue
    }
    const before = one.slice(0, found.index)
    const after = one.slice(found.index + found[0].length)
    globs.splice(index, 1, ...`${found[1]}`.split(',').map((choice) => before + choice + after))
    if (globs.length > MOST_ALTERNATIVES) throw new RangeError(`a glob has more than ${MOST_ALTERNATIVES} alternatives`)
  }
  return [...new Set(globs)]
}

/** A path's names against a glob's, where `**` stands for any number of names. */
export function namesMatch(glob: readonly string[], names: readonly string[]): boolean {
  return fitsWithStars(glob, names.length, '**', (piece, at) => nameMatches(piece, names[at] as string, true))
}

/** Whether `glob` matches all of `path`, both with forward slashes. It knows `*`, `**`, `?`, `[a-z]` and `{a,b}`, and matches dot files. */
export function matchesGlob(glob: string, path: string): boolean {
  const names = path.split('/')
  return withoutBraces(glob).some((one) => namesMatch(one.split('/'), names))
}
