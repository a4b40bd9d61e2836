// What the plugins among a kit's sources add to an install.

import type { Target } from '../../adapters/index.ts'
import { degraded, toAccept } from '../../kit/gap.ts'
import type { Loaded } from '../../kit/load/index.ts'
import { type KitFiles, reaches } from '../../kit/model.ts'
import type { ItemGap } from '../project/lockfile.ts'
import { fixModuleType } from './copies.ts'

/** By their paths in the run time. */
export function pluginFiles({ folders }: Loaded): KitFiles {
  const all: KitFiles = {}
  for (const folder of folders.values()) {
    const files = { ...folder.runtimeFiles }
    const [first = ''] = Object.keys(files)
    fixModuleType(files, first.split('/', 2).join('/'), folder)
    Object.assign(all, files)
  }
  return all
}

const BY_ASYNC: Record<string, string> = {
  true: 'It runs in the background, and what it prints is passed on only when a `run:` handler is next called.',
  rewake: 'It was written to run in the background and wake the model. Here the agent waits for it.',
}

/** Of the hooks that were written to run in the background. */
export function backgroundGaps({ kit }: Loaded, targets: Target[]): ItemGap[] {
  return kit.hooks.flatMap((hook) => {
    const item = `hooks/${hook.name}`
    const reason = hook.run && BY_ASYNC[`${hook.options?.async}`]
    if (!reason) return []
    const gap = degraded(reason, toAccept(item))
    return targets.flatMap(({ adapter: { id } }) =>
      reaches(hook, id) && !hook.native?.[id] ? { item, agent: id, ...gap } : [],
    )
  })
}
