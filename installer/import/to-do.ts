// What a person must still do after a move.
import type { NotCarried } from '../../adapters/importer.ts'
import { generators } from '../../adapters/installers/index.ts'
import type { OtherInstaller } from '../../adapters/installers/installer.ts'
import type { KitFiles } from '../../kit/model.ts'
import { git } from '../../system/git.ts'
import { groupsOf, unique } from '../../system/grouped.ts'
import { count, someOf } from '../cli/terminal.ts'
import { projectFiles } from '../project/files.ts'
import type { Move } from './move.ts'
import { isDocument } from './removals.ts'

const MOST_WORDS = 200
const MOST_CALLS = 10

/** Where the files that git tracks have one of these words. Nothing outside a repository. */
function mentions(root: string, words: string[]): { file: string; line: number; word: string }[] {
  if (words.length === 0) return []
  const search = [
    'grep',
    '-I',
    '-n',
    '-z',
    '-o',
    '-F',
    '--no-color',
    '--no-column',
    '--no-full-name',
    ...words.flatMap((word) => ['-e', word]),
  ]
  const { stdout } = git(root, ...search)
  return (stdout ?? '').split('\n').flatMap((found) => {
    const [file, line, word] = found.split('\0')
    return file && word ? { file, line: Number(line), word } : []
  })
}

type Mention = ReturnType<typeof mentions>[number]

/** The same for the files that the move brings into `.kit/`, which git does not know yet. */
function mentionsInKit(files: KitFiles, words: string[]): Mention[] {
  return Object.entries(files).flatMap(([path, { bytes }]) =>
    words
      .filter((word) => bytes.includes(word))
      .map((word) => ({
        file: `.kit/${path}`,
        line: `${bytes.subarray(0, bytes.indexOf(word))}`.split('\n').length,
        word,
      })),
  )
}

/** The paths that are gone, a tool's whole folder as one. A bare file name is too common to look for. */
function formerPlaces({ setup, planned, removals }: Move, tools: OtherInstaller[]): string[] {
  const after = projectFiles(setup.disk, planned.plan.changes)
  const gone = removals.filter(({ path }) => path.includes('/') && !after.exists(path))
  return unique(
    gone.map(({ path }) => tools.map(({ folder }) => `${folder}/`).find((folder) => path.startsWith(folder)) ?? path),
  )
}

function unserved({ id, agents, configs: [file = ''] }: OtherInstaller, { setup, planned }: Move): NotCarried[] {
  const served = planned.lockfile.resolved.agents.map((agent) => agent.split('@')[0])
  const others = agents?.(setup.project).filter((agent) => !served.includes(agent)) ?? []
  return others.length > 0
    ? [{ file, reason: `${id} also wrote for ${others.join(', ')}, which the kit does not serve.` }]
    : []
}

/** Call it before the changes are made. */
export function toDo(move: Move): NotCarried[] {
  const { setup, planned, going, files } = move
  const tools = generators.filter(({ id }) => going.some(({ owner }) => owner === id))
  const commands = tools.flatMap((tool) => tool.commands)
  const words = [...commands, ...formerPlaces(move, tools)].slice(0, MOST_WORDS)
  const changed = new Set([...planned.plan.changes, ...move.removals].map(({ path }) => path))
  const configs = tools
    .flatMap((tool) => tool.configs)
    .filter((file) => setup.project.whole.exists(file) && !changed.has(file))
  const outside = mentions(setup.disk.root, words).filter(
    ({ file }) => !changed.has(file) && !configs.includes(file) && !/^CHANGELOG/i.test(file),
  )
  const isProse = ({ file }: Mention): number => Number(/\.mdx?$/i.test(file))
  // What runs, and what agents obey, comes before what people read.
  const all = [...mentionsInKit(files, words), ...outside.sort((a, b) => isProse(a) - isProse(b))]
  const calls = groupsOf(
    all.filter(({ word }) => commands.includes(word)),
    ({ file }) => file,
  )
  const paths = groupsOf(
    all.filter(({ word }) => !commands.includes(word)),
    ({ word }) => word,
  )
  return [
    ...calls.slice(0, MOST_CALLS).map(([{ file, line, word }]) => ({
      file,
      line,
      reason: `it still has \`${word}\`. Use \`kit install\`, or \`kit check\` in CI.`,
    })),
    ...calls.slice(MOST_CALLS, MOST_CALLS + 1).map(([{ file, line, word }]) => ({
      file,
      line,
      reason: `it and ${count(calls.length - MOST_CALLS - 1, 'more file')} have \`${word}\` too.`,
    })),
    ...paths.map(([{ file, line, word }, ...more]) => {
      const others = unique(more.map((one) => one.file)).filter((other) => other !== file)
      const also = others.length > 0 ? ` See also ${someOf(others, 2)}.` : ''
      return { file, line, reason: `it names ${word}, which has moved to .kit/.${also}` }
    }),
    ...tools.flatMap((tool) => unserved(tool, move)),
    ...configs.map((file) => ({ file, reason: 'delete it, once nothing that is listed above needs it.' })),
    ...going
      .filter(isDocument)
      .map(({ file }) => ({ file, reason: 'agents now get its copy in .kit/rules/. Edit that one.' })),
  ]
}
