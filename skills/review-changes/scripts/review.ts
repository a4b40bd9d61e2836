#!/usr/bin/env node
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { attempt } from '../../../system/attempt.ts'
import { brief } from './brief.ts'
import { commitOf, repositoryRoot, tryGit } from './git.ts'
import { readReview, showReview } from './result.ts'
import { oneCommit, sinceBase, type Target, uncommitted } from './target.ts'

const USAGE = `Usage:
  review.cjs prepare [--uncommitted | --base <branch> | --commit <sha>] [instructions]
  review.cjs report [result.json] [--commit <sha>] [--json]      (no file: standard input)

Exit status: 0 done, whatever the verdict; 1 the result is malformed; 2 bad arguments or target.`

interface Flags {
  uncommitted?: boolean
  base?: string
  commit?: string
  json?: boolean
}

/** Instructions alone can be followed outside a repository too. */
function projectRoot(): string {
  return attempt(() => repositoryRoot('.')) ?? process.cwd()
}

function chooseTarget(flags: Flags, instructions: string): Target | undefined {
  const chosen = [flags.uncommitted, flags.base, flags.commit].filter((flag) => flag !== undefined)
  if (chosen.length > 1) throw new Error('Give only one of --uncommitted, --base and --commit.')
  if (chosen.length === 0 && instructions) return undefined
  const root = repositoryRoot('.')
  if (flags.base !== undefined) return sinceBase(root, flags.base)
  return flags.commit === undefined ? uncommitted(root) : oneCommit(root, flags.commit)
}

function prepare(flags: Flags, instructions: string): string {
  const target = chooseTarget(flags, instructions)
  if (target?.files.length === 0) return `Nothing to review in ${target.title}.`
  const folder = mkdtempSync(path.join(tmpdir(), 'review-'))
  const briefFile = path.join(folder, 'brief.md')
  const diffFile = path.join(folder, 'changes.diff')
  const resultFile = path.join(folder, 'result.json')
  if (target) writeFileSync(diffFile, target.diff)
  writeFileSync(briefFile, brief(projectRoot(), target, diffFile, instructions))
  return [
    `Target: ${target ? `${target.title}; files: ${target.files.length}` : 'as instructed'}`,
    `Brief: ${briefFile}`,
    ...(target ? [`Diff: ${diffFile}`] : []),
    `Result: ${resultFile}`,
    `Then: node "${process.argv[1]}" report "${resultFile}"${target?.commit ? ` --commit ${target.commit}` : ''}`,
  ].join('\n')
}

function countLines(root: string, commit: string | undefined, file: string): number | undefined {
  const real = attempt(() => path.join(realpathSync(path.dirname(file)), path.basename(file))) ?? file
  const parts = path.relative(root, real).split(path.sep)
  if (!path.isAbsolute(file) || parts[0] === '..' || path.isAbsolute(parts.join(path.sep))) return undefined
  const text = commit
    ? tryGit(root, ['cat-file', 'blob', `${commit}:${parts.join('/')}`])
    : attempt(() => readFileSync(real, 'utf8'))
  if (text === '') return 0
  return text === undefined ? undefined : text.replace(/\n$/, '').split('\n').length
}

function report(flags: Flags, file = '-'): number {
  const root = projectRoot()
  const commit = flags.commit === undefined ? undefined : commitOf(root, flags.commit)
  const result = readReview(readFileSync(file === '-' ? 0 : file, 'utf8'), (cited) => countLines(root, commit, cited))
  if ('problems' in result) {
    console.error(['The result is malformed, so there is no review:', ...result.problems].join('\n- '))
    return 1
  }
  console.log(flags.json ? JSON.stringify(result.review, null, 2) : showReview(result.review))
  return 0
}

function main(): number {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      uncommitted: { type: 'boolean' },
      base: { type: 'string' },
      commit: { type: 'string' },
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  })
  const [command, ...rest] = positionals
  if (values.help) console.log(USAGE)
  else if (command === 'prepare') console.log(prepare(values, rest.join(' ').trim()))
  else if (command === 'report' && rest.length <= 1) return report(values, rest[0])
  else throw new Error(USAGE)
  return 0
}

try {
  process.exitCode = main()
} catch (error) {
  console.error((error as Error).message)
  process.exitCode = 2
}
