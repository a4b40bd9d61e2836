// Turns each handler into the files that the run time needs. Nothing of a kit is run.

import type { BuildFailure, Message } from 'esbuild'
import { type Problem, Refusal } from '../../kit/errors.ts'
import type { KitFolder } from '../../kit/load/folder.ts'
import type { KitFile, KitFiles, LoadedHook } from '../../kit/model.ts'
import { kitFile } from '../../kit/text.ts'
import { JOINED_HANDLERS, moduleOf, programFolderOf } from '../../runtime/handler-module.ts'
import type { CodeKind } from '../../runtime/protocol.ts'
import { builtRuntimeFile } from '../cli/package.ts'
import { copyInto, fixModuleType, withNeighbours } from './copies.ts'
import { bundleHandler } from './handler-bundle.ts'

export interface CompiledHandler {
  /** By their paths in the run time. */
  files: KitFiles
  /** A `run:` command, pointed at the copy of its program. */
  run?: string
  /** The file of the project that the project's own command starts. */
  script?: string
  codeKind?: CodeKind
  /** Its code is in the one file of the default kit's busiest handlers. */
  isJoined?: true
  /** The bundler's. */
  warnings?: Problem[]
}

const problemOf =
  (folder: KitFolder, file: string, next: string) =>
  ({ text, location }: Message): Problem => ({
    file: folder.show(location?.file ?? file),
    line: location?.line,
    message: `${text}.`,
    next,
  })

let joinedFile: KitFile | undefined

function builtIn(name: string, file: string, folder: KitFolder): CompiledHandler {
  const isJoined = JOINED_HANDLERS.includes(name) || undefined
  const target = `${moduleOf({ name, isJoined })}.cjs`
  if (isJoined) joinedFile ??= builtRuntimeFile(target)
  return { files: { [target]: (isJoined && joinedFile) || folder.file(file) }, codeKind: 'built-in', isJoined }
}

async function compileCode(
  { name, file }: LoadedHook & { kind: 'code' },
  folder: KitFolder,
  exported: boolean,
): Promise<CompiledHandler> {
  if (folder.source.origin === 'built-in') return builtIn(name, file, folder)
  const target = `${moduleOf({ name })}.cjs`
  // Otherwise the files that it looks for beside itself have to come along.
  const isAtHand = folder.source.origin === 'project' && !exported
  const home = programFolderOf({ name })
  try {
    const { code, codeKind, warnings, placed } = await bundleHandler(
      folder,
      file,
      isAtHand ? ['project', '.kit'] : ['runtime', home],
    )
    if (!/\bdefault\b|\bexports\b/.test(folder.text(file))) {
      throw new Refusal({
        file: folder.show(file),
        line: 1,
        message: 'this handler has no default export.',
        next: 'End it with `export default <function>`.',
      })
    }
    const files: KitFiles = { [target]: kitFile(code) }
    for (const path of isAtHand ? [] : placed) copyInto(files, home, withNeighbours(path, folder), folder)
    fixModuleType(files, home, folder)
    return { files, codeKind, warnings: warnings.map(problemOf(folder, file, 'Check that line of the handler.')) }
  } catch (error) {
    const { errors } = error as BuildFailure
    if (!errors) throw error
    throw new Refusal(errors.map(problemOf(folder, file, 'Fix the handler, then run `kit install` again.')))
  }
}

async function compileHandler(hook: LoadedHook, folder: KitFolder, exported: boolean): Promise<CompiledHandler> {
  switch (hook.kind) {
    case 'code':
      return compileCode(hook, folder, exported)
    case 'run':
      // It brings the shell parser, which a kit without `run:` need not load.
      return (await import('./run-handler.ts')).compileRun(hook, folder)
  }
}

export async function compileHandlers(
  hooks: LoadedHook[],
  folders: Map<LoadedHook['source'], KitFolder>,
  { exported = false } = {},
): Promise<Map<string, CompiledHandler>> {
  const results = await Promise.allSettled(
    hooks.map(async (hook): Promise<[string, CompiledHandler]> => {
      const folder = folders.get(hook.source) as KitFolder
      return [hook.name, await compileHandler(hook, folder, exported)]
    }),
  )
  const failures = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []))
  if (failures.length > 0)
    throw (
      failures.find((error) => !(error instanceof Refusal)) ?? new Refusal(failures.flatMap(({ problems }) => problems))
    )
  return new Map(results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])))
}
