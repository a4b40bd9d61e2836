// Read-only access to the user's own files.

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../../adapters/doctor.ts'
import { Refusal } from '../../kit/errors.ts'
import { attempt } from '../../system/attempt.ts'
import { mainCheckout } from '../../system/git.ts'
import { homeFolder } from '../../system/paths.ts'
import { remembered } from '../../system/remembered.ts'
import { gitRoot } from '../../system/repository.ts'
import type { Payload } from '../../system/values.ts'
import { ownSubfolders } from '../project/root.ts'
import { readValue } from '../splice/index.ts'

const text = (file: string): string | undefined =>
  attempt(() => (statSync(file).isFile() ? new TextDecoder().decode(readFileSync(file)) : undefined))

function parse(file: string): { values: Payload; errorLine?: number } {
  try {
    return { values: readValue(file, text(file) ?? '') }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { values: {}, errorLine: error.problems[0]?.line ?? 1 }
  }
}

function strayGitsBelow(folder: string, depth: number): string[] {
  if (depth === 0) return []
  return ownSubfolders(folder).flatMap((below) =>
    existsSync(join(below, '.git')) ? below : strayGitsBelow(below, depth - 1),
  )
}

export function machineFor(project: string): Omit<Machine, 'hasHooks'> {
  const root = gitRoot(project)
  const parsed = remembered(parse)
  return {
    project,
    gitRoot: root,
    mainCheckout: root && mainCheckout(root),
    home: homeFolder(),
    env: process.env,
    platform: process.platform,
    real: (path) => attempt(() => realpathSync(path)) ?? path,
    strayGits: () => strayGitsBelow(project, 3),
    text,
    data: (file) => parsed(file).values,
    errorLine: (file) => parsed(file).errorLine,
    list: (folder) => attempt(() => readdirSync(folder).sort()) ?? [],
  }
}
