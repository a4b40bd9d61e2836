// A run time for handlers as they are written now, outside the project.
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fs from 'fs-extra'
import type { Target } from '../../adapters/index.ts'
import { targetIds } from '../../adapters/index.ts'
import type { Loaded } from '../../kit/load/index.ts'
import { type Kit, reaches } from '../../kit/model.ts'
import { handlersOf } from '../../kit/permission.ts'
import { compileHandlers } from '../compile/handlers.ts'
import { registrationsFor } from '../compile/registrations.ts'
import { runtimeFiles } from '../compile/runtime.ts'
import type { Disk } from '../project/disk.ts'
import { projectFiles } from '../project/files.ts'

/** Compiles handlers and permissions into a temporary folder, which goes when `work` is done. */
export async function withScratchRuntime<T>(
  items: Pick<Kit, 'hooks' | 'permissions'>,
  loaded: Loaded,
  disk: Disk,
  targets: Target[],
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const hooks = handlersOf(items)
  const served = targetIds(targets)
  const services = targets.map((target) => {
    const reaching = hooks.filter((hook) => reaches(hook, target.adapter.id))
    const layout = { project: projectFiles(disk), version: target.version, served }
    return { target, registrations: registrationsFor(reaching, false, target, layout) }
  })
  const files = await runtimeFiles(hooks, await compileHandlers(items.hooks, loaded.folders), services)
  const folder = fs.mkdtempSync(join(tmpdir(), 'kit-runtime-'))
  try {
    for (const [path, { bytes, executable }] of Object.entries(files)) {
      fs.outputFileSync(join(folder, path), bytes, { mode: executable ? 0o755 : 0o644 })
    }
    return await work(folder)
  } finally {
    fs.removeSync(folder)
  }
}
