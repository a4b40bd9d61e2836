// Whether a policy's `sources` lets a source be fetched.
import { type Problem, unlessRefused } from '../../kit/errors.ts'
import { fitsHostAndPath, listInWords, type Policy } from '../../kit/policy.ts'
import { textMatches } from '../../system/glob.ts'
import { identityOf, parseRemote, type Remote } from './spec.ts'

/** Stands in for `*` while a pattern is read as a source. */
const ANY = '0any0'

/** Undefined for a folder, and for anything that is no source. */
export const remoteNamed = (label: string): Remote | undefined => unlessRefused(() => parseRemote(label))

/** The same for every spelling of the pattern. Undefined if no source could fit it. */
export function sourcePattern(written: string): string | undefined {
  const remote = remoteNamed(written.replaceAll('*', ANY))
  return remote && !remote.ref ? identityOf(remote).replaceAll(ANY, '*') : undefined
}

function fits(written: string, remote: Remote): boolean {
  const pattern = sourcePattern(written)
  const matches = remote.kind === 'package' ? textMatches : fitsHostAndPath
  return pattern !== undefined && [remote.home, identityOf(remote)].some((name) => matches(pattern, name))
}

/** The first policy that keeps `remote` out. `namedBy` is the fetched kit that extends it, if one does. */
export function offList(policies: Policy[], remote: Remote, namedBy?: Remote): Problem | undefined {
  for (const { kit, sources } of policies) {
    if (!sources || sources.patterns.some((pattern) => fits(pattern, remote))) continue
    const own = sources.own.map(remoteNamed)
    if (own.some((one) => one && (one.home === remote.home || (namedBy && identityOf(one) === identityOf(namedBy)))))
      continue
    return {
      message: `${remote.label} is not among the sources that the kit "${kit}" allows: ${listInWords(sources)}.`,
      next: "Remove it from `extends`, or ask that kit's owners.",
    }
  }
  return undefined
}
