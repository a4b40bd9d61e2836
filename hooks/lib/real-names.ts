// The real names of many files at once. Each folder is resolved and listed once, instead of once for each file in it.

import { readdirSync } from 'node:fs'
import { basename, dirname, sep } from 'node:path'
import { realPath } from 'behavior-kit'

const FEW = 16

interface Listing {
  real: string
  /** Names that are neither links nor spelled in another way. */
  plain: Set<string>
  lowerCase: Set<string>
}

function list(folder: string): Listing | undefined {
  try {
    const entries = readdirSync(folder, { withFileTypes: true })
    return {
      real: realPath(folder),
      plain: new Set(entries.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => name)),
      lowerCase: new Set(entries.map(({ name }) => name.toLowerCase())),
    }
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    return missing ? { real: realPath(folder), plain: new Set(), lowerCase: new Set() } : undefined
  }
}

/** The same as `files.map(resolve)`, where `resolve` is `realPath` or `entryPath`. */
export function realNames(files: string[], resolve: (file: string) => string = realPath): string[] {
  if (files.length <= FEW) return files.map((file) => resolve(file))
  const listings = new Map<string, Listing | undefined>()
  return files.map((file) => {
    const folder = dirname(file)
    const name = basename(file)
    if (!listings.has(folder)) listings.set(folder, list(folder))
    const listing = listings.get(folder)
    // A name such as PROGRA~1 is short for another, and is not listed.
    const absent = !listing?.lowerCase.has(name.toLowerCase()) && !name.includes('~')
    if (!listing || listing.real.endsWith(sep) || !(absent || listing.plain.has(name))) return resolve(file)
    return listing.real + sep + name
  })
}
