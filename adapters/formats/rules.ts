// How rules reach an agent.
import type { Rule } from '../../kit/model.ts'
import { unique } from '../../system/grouped.ts'
import type { Adapter, Budget, Layout, ProjectFiles } from '../adapter.ts'
import { type Entry, fileEntry } from '../entries.ts'
import type { Found, HandMade } from '../importer.ts'
import type { Place } from '../places.ts'
import type { Self } from '../self.ts'
import type { RuleFolders } from './rule-folders.ts'

export interface RuleForm {
  /** The instruction files that it opens by itself. */
  files: Place[]
  /** In each folder it reads only the first of them that is there. */
  onlyFirst?: true
  /** Those that it opens, in subfolders too, in a project that has none of `files`. */
  otherwise?: string[]
  /** It puts a file's text in the place of `@path`. */
  expandsImports?: true
  /** What brings `AGENTS.md` to an agent that does not read it. */
  bridge?(layout: Layout, self: Self): Entry[]
  /** A file that it alone always loads. The rules that are not for all agents go there, and not through a hook. */
  ownFile?: Place
  /** Its form of a rule that loads only for some paths. `alsoReads` lists other agents' folders for them. */
  scoped?: { folder: Place; ending: string; alsoReads?: Place[]; text(rule: Rule & { paths: string[] }): string }
  /** Other agents' folders whose rules it loads whatever their paths say. */
  alwaysLoads?: Place[]
  budget?(project: ProjectFiles, self: Self): Budget
  /** Where people keep rules for it, one in each file. */
  folders?: RuleFolders
  /** Its other hand-made rules, for `kit import`. Default: those of `files` that are its own. */
  find?(project: HandMade, self: Self): Found[]
}

export function rulesOf(form: RuleForm, self: Self): Adapter['rules'] {
  const { files, otherwise = [], bridge, ownFile, scoped, alwaysLoads, budget } = form
  // What an install writes must not depend on a file that only one person has.
  const shared = (): string[] => files.map((place) => self.path(place)).filter((file) => !file.includes('.local.'))
  return {
    readsNested: (name, project) =>
      shared().includes(name) || (otherwise.includes(name) && !shared().some(project.exists)),
    bridge: bridge && ((layout) => bridge(layout, self)),
    ownFile: ownFile && self.path(ownFile),
    budget: budget && ((project) => budget(project, self)),
    alwaysLoads: alwaysLoads?.map((place) => self.path(place)),
    scoped: scoped && {
      folder: self.path(scoped.folder),
      alsoReads: scoped.alsoReads?.map((place) => self.path(place)),
      place: (rule) => fileEntry(`${self.path(scoped.folder)}/kit-${rule.name}${scoped.ending}`, scoped.text(rule)),
    },
  }
}

const MOST_GLOBS = 500

/** For an agent that splits its globs at every comma, even inside `{a,b}`. */
export function commaSeparated(globs: string[]): string {
  const plain: string[] = []
  const pending = [...globs]
  for (let glob = pending.shift(); glob !== undefined; glob = pending.shift()) {
    const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? []
    if (choices === undefined) plain.push(glob.replace(/[,\n\r]/g, '?'))
    else if (plain.length + pending.length > MOST_GLOBS) pending.unshift(`${before}*${after}`)
    else pending.unshift(...choices.split(',').map((choice) => `${before}${choice}${after}`))
  }
  return unique(plain).join(',')
}

export const importsAgentsFile = (text: string): boolean => /(?:^|\s)@(?:\.\/)?AGENTS\.md(?:\s|$)/.test(text)
