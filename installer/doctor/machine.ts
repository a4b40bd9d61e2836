// Read-only access to the user's own files.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import type { Machine } from '../../adapters/doctor.ts'
import type { Payload } from '../../adapters/shared/payload.ts'
import { Refusal } from '../../kit/errors.ts'
import { homeFolder } from '../../kit/paths.ts'
import { gitRoot } from '../project.ts'
import { readValue } from '../splice/index.ts'
import { mainCheckout } from '../verify/checkout.ts'

/** What this user cannot read, their agent cannot either. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const text = (file: string): string | undefined =>
  ifReadable(() => (statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : undefined))

/** The message leaves out the parser's own words, which could quote a secret. */
function parse(file: string): { values: Payload; flaw?: string } {
  try {
    return { values: readValue(file, text(file) ?? '') }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { values: {}, flaw: `${file}:${error.problems[0]?.line ?? 1} cannot be parsed.` }
  }
}

export function machineFor(project: string): Omit<Machine, 'hasHooks'> {
  const root = gitRoot(project)
  const parsed = new Map<string, ReturnType<typeof parse>>()
  const once = (file: string): ReturnType<typeof parse> => {
    const result = parsed.get(file) ?? parse(file)
    parsed.set(file, result)
    return result
  }
  return {
    project,
    gitRoot: root,
    mainCheckout: root && mainCheckout(root),
    home: homeFolder(),
    env: process.env,
    text,
    data: (file) => once(file).values,
    flaw: (file) => once(file).flaw,
    list: (folder) => ifReadable(() => readdirSync(folder).sort()) ?? [],
  }
}
