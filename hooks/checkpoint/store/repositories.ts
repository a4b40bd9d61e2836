// What a scan needs from the project's repository and those nested in it. Git is asked again only after they change.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { type CheckpointStore, isWithin, type Name, onDisk, textOf, writeStored } from './format.ts'
import { fields, projectGit } from './git.ts'
import { ignoredOf, isReachable } from './walk.ts'

export interface Repository {
  /** Its index, reflog and exclude file. */
  files: string[]
  stamp: string
  commit?: string
  /** Tracked, although a pattern ignores them. */
  forced: Name[]
  /** For the project's own: the ignored names that `forced` covers so far. */
  searched?: Name[]
}

/** Ignored even where no `.gitignore` says so. */
const INSTALLED = ['node_modules/', '.venv/', '__pycache__/']

/** Of the index only the size counts, because each `git status` may write it anew. */
function stampOf(files: string[]): string {
  const [index, ...others] = files.map((file) => statSync(file, { throwIfNoEntry: false }))
  return [index?.size, ...others.map((stats) => stats?.ctimeMs)].join()
}

function readRepository(store: CheckpointStore, folder: Name): Repository | undefined {
  const ask = (...args: string[]): string | undefined => projectGit(store, ['-C', `./${textOf(folder)}`, ...args])
  const paths = ['index', 'logs/HEAD', 'info/exclude'].flatMap((file) => ['--git-path', file])
  const lines = ask('rev-parse', ...paths, '--revs-only', 'HEAD')?.split('\n')
  if (!lines) return undefined
  const files = lines.slice(0, 3).map((file) => resolve(store.project, textOf(folder), textOf(file)))
  const stamp = stampOf(files)
  // A nested repository does not know the patterns that lie above it.
  const forced = folder
    ? ignoredOf(
        store,
        fields(ask('ls-files', '-z'))
          .map((name) => `${folder}/${name}`)
          .filter((name) => isReachable(store, name)),
      )
    : []
  return { files, stamp, commit: lines[3] || undefined, forced }
}

function copyExcludes(store: CheckpointStore, file = ''): void {
  const own = existsSync(onDisk(store, '.git')) && existsSync(file) ? readFileSync(file, 'utf8') : ''
  writeStored(store, 'git/info/exclude', `${own}\n${INSTALLED.join('\n')}\n`)
}

/** The repository at `folder`, which is empty for the project's own. */
export function repositoryAt(store: CheckpointStore, folder: Name, known?: Repository): Repository | undefined {
  if (known && stampOf(known.files) === known.stamp) return known
  const found = readRepository(store, folder)
  if (!folder) copyExcludes(store, found?.files[2])
  return found
}

/** Those of the `sorted` names that start with `prefix`. */
function startingWith(sorted: Name[], prefix: string): Name[] {
  let start = 0
  let end = sorted.length
  while (start < end) {
    const middle = (start + end) >> 1
    if ((sorted[middle] as Name) < prefix) start = middle + 1
    else end = middle
  }
  while (sorted[end]?.startsWith(prefix)) end++
  return sorted.slice(start, end)
}

/**
 * Finds what the project's own repository tracks at or below ignored names, and notes it there. Having git try every
 * tracked file against the patterns would cost half a `git status` after each commit.
 */
export function forcedFinder(store: CheckpointStore, repository?: Repository): (ignored: Name[]) => Name[] {
  const searched = new Set(repository?.searched)
  let tracked: Name[] | undefined
  return (ignored) => {
    const fresh = new Set(ignored.filter((name) => !isWithin(searched, name)))
    if (!repository || fresh.size === 0) return []
    tracked ??= fields(projectGit(store, ['ls-files', '-z']))
    const all = tracked
    const found = [...fresh].flatMap((top) =>
      startingWith(all, top).filter((name) => name === top || name[top.length] === '/'),
    )
    for (const name of fresh) searched.add(name)
    Object.assign(repository, { searched: [...searched], forced: [...repository.forced, ...found] })
    return found
  }
}
