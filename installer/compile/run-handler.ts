// Compiles a `run:` handler.
import { posix } from 'node:path'
import { currentScope } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { KitFiles, RunHook } from '../../kit/model.ts'
import { namedPaths, replacePaths, startedFile } from '../../kit/run-command.ts'
import { programFolderOf } from '../../runtime/handler-module.ts'
import { copyInto, fixModuleType, withNeighbours } from './copies.ts'
import type { CompiledHandler } from './handlers.ts'

/** Another kit's program is copied, with the folder it lies in, since it may load the files beside it. */
function copyProgram({ name, run, program }: RunHook, folder: KitFolder): CompiledHandler {
  const files: KitFiles = {}
  const home = programFolderOf({ name, folder: program?.folder })
  copyInto(files, home, program?.paths ?? [], folder)
  const rewritten = replacePaths(run, ({ path, from }) => {
    // A name such as `.env` means the project's file, even if the kit has one too.
    const isPlain = posix.normalize(path) === path && !path.startsWith('.')
    if (program || from === 'project' || !isPlain || folder.kind(path) !== 'file') return undefined
    folder.mustCarry(path)
    copyInto(files, home, withNeighbours(path, folder), folder)
    return from === 'kit' ? undefined : `"$KIT_DIR/${path}"`
  })
  const absent = !program && /^\.\.?\//.test(rewritten) && startedFile(rewritten)
  if (absent) {
    throw new Refusal({
      file: folder.show('kit.yaml'),
      message: `the program ${rewritten.slice(absent.start, absent.end)} of "${name}" is not in this kit.`,
      next: 'Add it, or correct `run:`.',
    })
  }
  // Nothing in a script without `#!` says that it is a program.
  for (const { path, from, started } of namedPaths(rewritten)) {
    const file = files[`${home}/${path}`]
    if (file && started && from === 'kit' && !/\.([cm]?[jt]s|py|rb|pl|php)$/.test(path))
      files[`${home}/${path}`] = { ...file, executable: true }
  }
  fixModuleType(files, home, folder)
  return { files, run: rewritten }
}

/** The project's own file that the command starts. Installed packages come and go, so theirs do not count. */
function scriptOf(run: string): string | undefined {
  const { path, from } = startedFile(run) ?? {}
  return path && from !== 'kit' && !/(^|\/)(\.\.|node_modules|\.?venv)\//.test(path) ? path : undefined
}

export function compileRun(hook: RunHook, folder: KitFolder): CompiledHandler {
  // The personal kit's programs come along, or their names would mean the files of whichever project is open.
  return folder.source.origin === 'project' && currentScope() === 'project'
    ? { files: {}, run: hook.run, script: scriptOf(hook.run) }
    : copyProgram(hook, folder)
}
