// Generated files that git would not commit, by the repository's .gitignore files alone.
import { dirname, join, posix } from 'node:path'
import ignore from 'ignore'
import { LIMITS } from '../../kit/limits.ts'
import { relativePath } from '../../kit/paths.ts'
import { Disk } from '../disk.ts'
import type { Lock } from '../lock.ts'
import { filesOf } from '../plan/files.ts'
import { gitRoot, LOCK } from '../project.ts'
import { type Damage, manifestEntry } from './damage.ts'

interface IgnoreRule {
  /** From the repository's root. */
  pattern: string
  written: string
  /** From the project. */
  file: string
  line: number
}

/** The same rule as it would be written at the root, so that one list can hold every folder's. */
function fromRoot(written: string, folder: string): string {
  if (folder === '.') return written
  const [, negation = '', pattern = ''] = /^(!?)(.*)/s.exec(written) ?? []
  const anchored = pattern.trimEnd().slice(0, -1).includes('/')
  return `${negation}/${folder.replace(/[\\*?[]/g, '\\$&')}/${anchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`
}

/** Most rules name something that none of the paths has, and compiling them all would be most of an audit's time. */
function mayMatch(written: string, paths: string): boolean {
  const pieces = written
    .replace(/^!|[[\\].*/gs, '')
    .trimEnd()
    .split(/[*?/]/)
  return pieces.every((piece) => paths.includes(piece))
}

/** `paths` are from the root of `repository`. Rules of deeper folders come later, and so win. */
function rulesFor(repository: Disk, project: string, paths: string[]): IgnoreRule[] {
  const folders = new Set(['.'])
  for (const path of paths) for (let at = posix.dirname(path); !folders.has(at); at = posix.dirname(at)) folders.add(at)
  const all = paths.join('\n')
  return [...folders]
    .sort((a, b) => (a === '.' ? -1 : b === '.' ? 1 : a.length - b.length))
    .flatMap((folder) => {
      const path = folder === '.' ? '.gitignore' : `${folder}/.gitignore`
      const { kind, linked } = repository.locate(path)
      // Git does not follow a .gitignore that is a link.
      if (kind !== 'file' || linked) return []
      const file = relativePath(project, join(repository.root, path))
      const lines = new TextDecoder().decode(repository.read(path, LIMITS.documentBytes)).split(/\r?\n/)
      return lines.flatMap((written, index) =>
        /^(#|!?\s*$)/.test(written) || !mayMatch(written, all)
          ? []
          : { pattern: fromRoot(written, folder), written: written.trim(), file, line: index + 1 },
      )
    })
}

/** The damage has `LOCK` as its file where the lock itself is ignored. */
export function ignoredFiles(disk: Disk, { entries }: Lock): Damage[] {
  const root = gitRoot(disk.root) ?? disk.root
  const repository = root === disk.root ? disk : new Disk(root)
  const manifest = manifestEntry(entries)
  const inside = dirname(root) === root ? root.length : root.length + 1
  const files = [...entries, manifest, { ...manifest, path: LOCK, items: [] }].flatMap((entry) =>
    (entry.kind === 'folder' ? filesOf(entry).map(([file]) => file) : [entry.path]).flatMap((file) => {
      // Git keeps a file under its real path, and knows nothing of one that a link leads to outside.
      const { real, kind } = disk.locate(file)
      const path = real.slice(inside).replaceAll('\\', '/')
      return kind && real.startsWith(root) && /[\\/]/.test(real.charAt(inside - 1)) ? { entry, file, path } : []
    }),
  )
  const rules = rulesFor(
    repository,
    disk.root,
    files.map(({ path }) => path),
  )
  if (rules.length === 0) return []
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true })
  for (const [index, { pattern }] of rules.entries()) matcher.add({ pattern, mark: `${index}` })
  return files.flatMap(({ entry, file, path }): Damage[] => {
    const { ignored, rule: matched } = matcher.test(path)
    const rule = ignored && rules[Number(matched?.mark)]
    if (!rule) return []
    const reason = `Git ignores generated files by "${rule.written}" (${rule.file}:${rule.line}), so a clone lacks them.`
    const remedy = 'Narrow that rule, and commit the files.'
    return [{ entry, file, state: 'ignored', reason, remedy, place: { file: rule.file, line: rule.line } }]
  })
}
