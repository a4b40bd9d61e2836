// Runs a command with `--global`.

import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { atUserLevel } from '../../adapters/index.ts'
import { Refusal } from '../../kit/errors.ts'
import { projectState } from '../../runtime/state.ts'
import { writeWhole } from '../../runtime/store.ts'
import { realFolder } from '../../runtime/user/folders.ts'
import { unique } from '../../system/grouped.ts'
import { homeFolder } from '../../system/paths.ts'
import { upwards } from '../../system/upwards.ts'
import { ChangedMeanwhile } from '../apply/index.ts'
import { removeEmpty } from '../apply/journal.ts'
import { LOCKFILE } from '../project/root.ts'
import { atHome } from './paths.ts'
import { inScopeWords } from './wording.ts'

const ATTEMPTS = 5

/** An agent that is running may rewrite its settings at any moment. Nothing of that is lost by planning anew. */
async function persistently(run: () => Promise<number>): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await run()
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof ChangedMeanwhile)) throw error
    }
  }
}

/** Changing files needs a state folder. Returns what takes away, with the personal kit, the folders made for that. */
function stateKeeper(home: string): () => void {
  const mutex = join(projectState(home), 'mutex')
  const record = join(dirname(mutex), 'made-folders')
  const absent = upwards(mutex).filter((folder) => !existsSync(folder))
  return () => {
    if (!existsSync(mutex)) return
    const earlier = existsSync(record) ? readFileSync(record, 'utf8').split('\0') : []
    const made = unique([...absent, ...earlier])
    if (existsSync(atHome(home, LOCKFILE))) {
      if (absent.length > 0) writeWhole(record, made.join('\0'))
      return
    }
    rmSync(record, { force: true })
    removeEmpty(made)
  }
}

function reworded(error: unknown): never {
  if (!(error instanceof Refusal)) throw error
  const worded = (text?: string): string | undefined => text && inScopeWords(text)
  throw new Refusal(error.problems.map((one) => ({ ...one, file: worded(one.file), next: worded(one.next) })))
}

export async function globally<Options extends { C?: string }>(
  run: (args: string[], options: Options) => number | Promise<number>,
  args: string[],
  options: Options,
): Promise<number> {
  if (options.C !== undefined)
    throw new Refusal({ message: '--global is about no project, and -C names one.', next: 'Keep one of them.' })
  const home = realFolder(homeFolder())
  if (!existsSync(home))
    throw new Refusal({ file: home, message: 'your home folder does not exist.', next: 'Set HOME to one that does.' })
  const tidyState = stateKeeper(home)
  try {
    return await atUserLevel(() => persistently(async () => run(args, { ...options, C: home })).catch(reworded))
  } finally {
    tidyState()
  }
}
