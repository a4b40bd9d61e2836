// What can be deleted without losing anybody's work.

import { dirname, sep } from 'node:path'
import { homeFolder, realPath } from 'behavior-kit'
import { covers, isBelow, isCatchAll, leadsInto, namesOf } from '../lib/glob.ts'
import type { RuleContext } from './context.ts'

/** Whether a file or folder name, or a pattern for one, stands for something that tools generate. */
export function isGenerated(name: string): boolean {
  return (
    /^[._]?(node_modules|dist|build|out|target|obj|coverage|htmlcov|te?mp|logs?|venv|generated|next|nuxt|turbo|svelte-kit|tox|gradle|terraform|nyc_output|test-results|DS_Store|Thumbs\.db)\*?$/.test(
      name,
    ) ||
    /(cache_*|~|\.(py[cod]|py\[\w+\]|log|te?mp|bak|orig|rej|sw[op?]|o|a|so|obj|class|map|tsbuildinfo|egg-info|pid|gc(da|no)|aux))(\.?\*)?$/.test(
      name,
    )
  )
}

/** Whether `glob`, a real name, lies in a temp folder, clear of the project, its neighbours and the home folder. */
export function isScratch(
  glob: string,
  { project, line, commands }: Pick<RuleContext, 'project' | 'line' | 'commands'>,
): boolean {
  const names = namesOf(glob)
  // A search for one name is not aimed at whatever else lives in the temp folder.
  const aim = isCatchAll(names.at(-1) ?? '') ? glob : glob.replaceAll(`${sep}**`, '')
  return tempFolders(commands).some((temp) => {
    if (glob === temp || !isBelow(temp, glob)) return false
    const parent = dirname(project)
    // Right in the temp folder, only the way it is spelled tells `../other-project` from `/tmp/scratch`.
    const neighbours = parent === temp && /te?mp/i.test(line) ? [] : [parent]
    return ![project, realPath(homeFolder()), ...neighbours].some(
      (kept) => isBelow(temp, kept) && (covers(aim, kept) || leadsInto(aim, kept)),
    )
  })
}

/** Looked up once for a command line, which may name thousands of files. */
const tempsByLine = new WeakMap<RuleContext['commands'], string[]>()

function tempFolders(commands: RuleContext['commands']): string[] {
  const { TMPDIR, TEMP } = process.env
  const usual = ['/tmp', '/var/tmp', '/var/folders'].flatMap((folder) => [folder, `/private${folder}`])
  const found =
    tempsByLine.get(commands) ??
    [...usual, '/dev/shm', TMPDIR, TEMP].flatMap((folder) => (folder ? realPath(folder) : []))
  tempsByLine.set(commands, found)
  return found
}
