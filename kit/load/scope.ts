// `paths` on an entry of `extends`: the folders to which a kit is limited.
import { unique } from '../../system/grouped.ts'
import { Refusal } from '../errors.ts'

/** Folders from the project root, perhaps with wildcards. Undefined for the whole project. */
export type FolderScope = string[] | undefined

export function foldersIn(paths: string[]): string[] {
  const folders = paths.map((path) => path.replace(/^\.?\//, '').replace(/(\/\*\*(\/\*)?|\/)$/, ''))
  const bad = folders.findIndex((folder) => /^[!~]|\\|(^|\/)\.{0,2}(\/|$)|\*\.\w+$/.test(folder))
  if (bad < 0 && folders.length > 0) return unique(folders)
  throw new Refusal({
    message: bad < 0 ? '`paths` is empty.' : `"${paths[bad]}" is not a folder of the project.`,
    next: 'Name the folders where this kit holds, such as "apps/web/**".',
  })
}

/** A path that already starts with the folder was written for the project, and any other for the folder. */
const inFolder = (folder: string, path: string): string =>
  `${path}/`.startsWith(`${folder}/`) ? path : `${folder}/${path}`

/** The scope of a kit that a kit in `outer` extends with `inner`. */
export function nested(outer: FolderScope, inner: FolderScope): FolderScope {
  if (!outer || !inner) return outer ?? inner
  return unique(outer.flatMap((folder) => inner.map((path) => inFolder(folder, path))))
}

/** The scope of a kit that is reached in two ways. */
export const joined = (a: FolderScope, b: FolderScope): FolderScope => a && b && unique([...a, ...b]).sort()

function globIn(folder: string, glob: string): string {
  if (glob.startsWith('!')) return `!${globIn(folder, glob.slice(1))}`
  if (glob.startsWith('~')) return glob
  return glob.includes('/') ? inFolder(folder, glob.replace(/^\.?\//, '')) : `${folder}/**/${glob}`
}

/** An item's own globs, or all files, as globs from the project root. */
function globsIn(folders: string[], globs: string[] = []): string[] {
  const all = globs.every((glob) => glob.startsWith('!')) ? ['./**', ...globs] : globs
  return unique(folders.flatMap((folder) => all.map((glob) => globIn(folder, glob))))
}

/** What differs in a rule, handler or permission of a kit that is limited to these folders. */
export function limitedTo(folders: string[], part: string, item: object): object {
  const own = item as Record<string, string[] | undefined>
  if (part === 'rules') return { paths: globsIn(folders, own.paths) }
  const globs = ['paths', 'write', 'read'].flatMap((key) => (own[key] ? [[key, globsIn(folders, own[key])]] : []))
  return { ...Object.fromEntries(globs), within: globsIn(folders) }
}
