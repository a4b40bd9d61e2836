// Finds the folder behind each entry of `extends`.
import { existsSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { Refusal } from '../../kit/errors.ts'
import type { LoadOptions } from '../../kit/load/index.ts'
import type { Source } from '../../kit/model.ts'
import { suggest } from '../../kit/nearest.ts'
import { isInside, relativePath } from '../../kit/paths.ts'
import type { Pin } from '../lock.ts'
import { builtPath } from '../package.ts'

export interface SourceOptions {
  /** Sources that are pinned here are taken as pinned. */
  pins: Record<string, Pin>
  /** For a check: what would have to be fetched, or is out of reach, is left out. */
  offline?: boolean
}

export interface Sources extends Pick<LoadOptions, 'resolve' | 'readForeign'> {
  /** The pin of every remote source that has been resolved. */
  pins: Record<string, Pin>
}

export function projectSource(project: string): Source {
  const dir = join(project, '.kit')
  return { label: '.kit', dir, boundary: dir, origin: 'project' }
}

const isRemote = (spec: string): boolean => /^[a-z][a-z+]+:/.test(spec)

/** A source named on the command line, as it is written into the project's `extends`. */
export function specFor(argument: string, project: string): string {
  if (argument === 'default' || isRemote(argument)) return argument
  const way = relativePath(join(project, '.kit'), resolve(argument))
  return way.startsWith('../') ? way : `./${way}`
}

export function openSources(project: string, { offline }: SourceOptions): Sources {
  function local(spec: string, parent: Source): Source | undefined {
    const dir = resolve(parent.dir, spec)
    if (existsSync(dir)) return { label: relativePath(project, dir) || '.', dir, boundary: dir, origin: 'local' }
    if (offline && !isInside(project, dir)) return undefined
    const fromRoot =
      !isAbsolute(spec) && existsSync(resolve(project, spec)) && relativePath(parent.dir, resolve(project, spec))
    const next = fromRoot
      ? `Paths start at the kit.yaml that holds them: write "${fromRoot}".`
      : /^\w+$/.test(spec)
        ? suggest(spec, ['default'])
        : 'Check the path.'
    throw new Refusal({ message: `there is no folder "${spec}".`, next })
  }
  return {
    pins: {},
    resolve(spec, parent) {
      const dir = builtPath('default')
      return spec === 'default' ? { label: 'default', dir, boundary: dir, origin: 'built-in' } : local(spec, parent)
    },
    readForeign(folder) {
      throw new Refusal({ message: `${folder.source.label} has no kit.yaml.`, next: 'Add one.' })
    },
  }
}
