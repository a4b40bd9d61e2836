// Runs a formatter on a copy of the file. What a formatter prints is not what it would write: Biome swaps characters,
// and a config or a launcher can print anything. Nor may it write the real file, which a kill would leave cut short.
// So the copy gets the file's own path in a temporary mirror of the project, where all else is a link to the original.

import { spawnSync } from 'node:child_process'
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { namesIn } from '../lib/folders.ts'
import { isOneOf } from '../lib/text.ts'
import type { FormatJob } from './choose.ts'

export class MirrorOutOfTime extends Error {}

const MOST_COPIED_BYTES = 1 << 18

function link(original: string, place: string): void {
  // Biome passes over a link to one of these in a subfolder.
  const mustBeFile = isOneOf(basename(original), 'biome.json biome.jsonc .editorconfig .gitignore .ignore')
  if (process.platform !== 'win32' && !mustBeFile) {
    symlinkSync(original, place)
    return
  }
  // Windows lets anyone link a folder, but not a file.
  const stats = statSync(original, { throwIfNoEntry: false })
  if (stats?.isDirectory()) symlinkSync(original, place, 'junction')
  else if (stats?.isFile() && stats.size <= MOST_COPIED_BYTES) copyFileSync(original, place)
}

/** Above the project only the settings that formatters look for there count. */
function isSetting(name: string): boolean {
  return /^(?:\.editorconfig|\.prettierrc|prettier\.config\.|[._]clang-format|\.?rustfmt\.toml|\.?ruff\.toml|\.tool-versions|\.python-version|node_modules$)/.test(
    name,
  )
}

/** Returns the function that gives a path's place in the mirror. */
function buildMirror(scratch: string, { file, folders, sees }: FormatJob): (path: string) => string {
  const mirrored = (path: string): string => join(scratch, 'mirror', path.replace(/^(\w):/, '$1'))
  mkdirSync(dirname(mirrored(file)), { recursive: true })
  // These end the search for settings before it reaches the shared temporary folder, where anyone could leave some.
  writeFileSync(join(scratch, '.prettierrc'), '{}')
  writeFileSync(join(scratch, '.editorconfig'), 'root = true\n')
  for (let [below, dir] = [file, dirname(file)]; dir !== below; [below, dir] = [dir, dirname(dir)]) {
    const names = namesIn(dir).filter((name) => (sees ? isOneOf(name, sees) : folders.includes(dir) || isSetting(name)))
    for (const original of names.map((name) => join(dir, name)))
      if (original !== below) link(original, mirrored(original))
  }
  return mirrored
}

/** What the job's command makes of `text`. Undefined if it is not installed, or fails. */
export function formatCopy(job: FormatJob, text: string, deadline: number): string | undefined {
  // Loading `node:os` at the top would cost every hook call.
  const { tmpdir } = require('node:os') as typeof import('node:os')
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'kit-format-')))
  try {
    const mirrored = buildMirror(scratch, job)
    // On a disk that ignores case, a link to the real file may have the copy's name.
    writeFileSync(mirrored(job.file), text, { flag: 'wx' })
    const [program = '', ...args] = job.command
    const timeout = Math.ceil(deadline - Date.now())
    if (timeout < 1) throw new MirrorOutOfTime()
    const { status, error } = spawnSync(program, args, {
      cwd: mirrored(job.cwd),
      stdio: 'ignore',
      // rustup would download the toolchain that a project pins.
      env: { ...process.env, RUSTUP_AUTO_INSTALL: '0', BLACK_CACHE_DIR: scratch },
      timeout,
      killSignal: 'SIGKILL',
      windowsHide: true,
    })
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT') throw new MirrorOutOfTime()
    if (status !== 0) return undefined
    const formatted = readFileSync(mirrored(job.file), 'utf8')
    // This fails on a full disk, where a formatter may have cut the copy short and still reported success.
    writeFileSync(join(scratch, 'room'), `${formatted}\n`)
    return formatted.trim() && !formatted.includes('\ufffd') ? formatted : undefined
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
