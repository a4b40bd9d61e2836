// The lines that make git see our files where the repository's rules ignore them, and nothing else that they ignore.
import { tracked } from '../../../system/git.ts'
import { grouped, unique } from '../../../system/grouped.ts'
import { foldersAbove, literal } from './footprint.ts'
import { IgnoreRules } from './git-rules.ts'

interface Way {
  /** The .gitignore that is to hold the lines. */
  file: string
  /** From the outermost ignored folder down to our file. */
  steps: string[]
}

type Read = (file: string) => string

const hasExceptions = (text: string): boolean => /^!/m.test(text)

function wayTo(path: string, rules: IgnoreRules, read: Read): Way[] {
  const rule = rules.covering(path)
  if (!rule) return []
  const steps = [...foldersAbove(path).map((folder) => `${folder}/`), path].filter((step) => rules.covering(step))
  // We write nothing above the project, and a deeper file's lines win anyway.
  const own = rule.file.startsWith('../') ? '.gitignore' : rule.file
  // Our lines must come after every exception that could reach into the folder.
  const above = foldersAbove(steps[0] ?? path).map((folder) => `${folder}/.gitignore`)
  return [{ file: above.findLast((file) => file.length > own.length && hasExceptions(read(file))) ?? own, steps }]
}

/** Git looks into no ignored folder, so the folder is let in, all in it is ignored, and then our files are let in. */
function linesOf({ file, steps }: Way): string[] {
  const start = file.length - '.gitignore'.length
  return steps.flatMap((step, index) => {
    const pattern = `/${literal(step.slice(start))}`
    return index === 0 && steps.length > 1 ? [`!${pattern}`, `${pattern}**`] : `!${pattern}`
  })
}

function waysIn(project: string, paths: string[], rules: IgnoreRules, read: Read): Way[] {
  // In a folder that we let in, a .gitignore would come to life, and its exceptions would beat our lines.
  const wakesExceptions = (step: string): boolean => step.endsWith('/') && hasExceptions(read(`${step}.gitignore`))
  const ways = paths.flatMap((path) => wayTo(path, rules, read)).filter(({ steps }) => !steps.some(wakesExceptions))
  // One that is ignored itself, and was never added, is this checkout's alone: a clone would lack our block.
  const hidden = unique(ways.map(({ file }) => file)).filter((file) => read(file) !== '' && rules.covering(file))
  const committed = tracked(project, hidden)
  return ways.filter(({ file }) => !hidden.includes(file) || committed.has(file))
}

/** The lines for each .gitignore. `rules` and `read` leave our blocks out. */
export function unignoreLines(project: string, paths: string[], rules: IgnoreRules, read: Read): Map<string, string[]> {
  const lines = new Map<string, string[]>()
  const withLines: Read = (file) => [read(file), ...(lines.get(file) ?? [])].join('\n')
  let ways = rules.coverProject ? [] : waysIn(project, paths, rules, read)
  while (ways.length > 0) {
    for (const [file, some] of grouped(ways, (way) => way.file))
      lines.set(file, [...(lines.get(file) ?? []), ...unique(some.flatMap(linesOf))])
    // The rules of a deeper .gitignore have had no say so far.
    const deeper = ways.flatMap(({ file, steps }) => {
      const path = steps.at(-1) ?? ''
      const files = foldersAbove(path).map((folder) => `${folder}/.gitignore`)
      return files.some((other) => other.length > file.length && read(other) !== '') ? path : []
    })
    if (deeper.length === 0) break
    const places = paths.map((path) => ({ path }))
    const rulesSoFar = new IgnoreRules(project, places, withLines)
    const isWritten = (way: Way): boolean => lines.get(way.file)?.includes(linesOf(way).at(-1) ?? '') === true
    ways = waysIn(project, deeper, rulesSoFar, read).filter((way) => !isWritten(way))
  }
  return lines
}
