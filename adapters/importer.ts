// What `kit import` must know about an agent: which hand-made files are its own, and which it reads.
import { posix } from 'node:path'
import type { EventName } from '../kit/event.ts'
import { type Frontmatter, readFrontmatter } from '../kit/load/frontmatter.ts'
import type { PermissionSpec } from '../kit/permission-schema.ts'
import type { HookSpec, ServerSpec } from '../kit/schema.ts'
import type { ProjectFiles } from './adapter.ts'
import type { Place } from './places.ts'
import type { Self } from './self.ts'

export type RunSpec = HookSpec & { on: EventName; run: string; options?: { matcher?: string[]; patches?: boolean } }

/** A project without what kit has put there. Paths are from its root. */
export interface HandMade extends Pick<ProjectFiles, 'same' | 'lineOf'> {
  /** Trimmed, and empty if there is no such file. */
  text(path: string): string
  /** A JSON or TOML file's values. Refuses one that cannot be parsed. */
  data(path: string): Record<string, unknown>
  /** The file at this path, or every file below it. */
  files(path: string): string[]
  /** The files or folders of this name in the project's subfolders. */
  nested(name: string): string[]
  /** The same project with what kit has put there. */
  whole: ProjectFiles
}

interface Origin {
  file: string
  line?: number
  /** Its places in a JSON or TOML file. Undefined where it is the whole file. */
  at?: (string | number)[][]
}

/** One hand-made thing that a kit can hold. */
export type Original = Origin & {
  name: string
  /** Its settings that a kit has no place for. */
  lost?: string[]
  /** Why `--move` must leave it in place, although a kit can hold it. */
  stays?: string
  /** The agents that it is meant for. Undefined for all. */
  only?: string[]
  /** Why no other agent can have it. Only `--move` then brings it into the kit. */
  ownAgentOnly?: string
  /** The subfolder for which alone it holds, and in which it has its place. */
  savedIn?: string
} & (
    | { part: 'rules'; text: string; paths?: string[]; includedBy?: string; savedAs?: string[] }
    /** `file` is its SKILL.md, and `fields` are the changes to its frontmatter. */
    | { part: 'skills'; fields?: Record<string, unknown> }
    | { part: 'subagents' | 'commands'; data: Record<string, unknown>; body: string }
    /**
     * With `ownKeys` under `native`, its agent gets it back as it is. Where it is for its own agent only, `on` is the
     * nearest of kit's events, and serves only to find the same hook in other agents.
     */
    | { part: 'hooks'; spec: Omit<RunSpec, 'on'> & { on?: EventName }; ownKeys?: Record<string, unknown> }
    | { part: 'mcp'; spec: ServerSpec }
    | { part: 'permissions'; spec: PermissionSpec }
    | { part: 'settings'; keys: string[]; value: unknown }
  )
export type OriginalHook = Extract<Original, { part: 'hooks' }>
export type OriginalRule = Extract<Original, { part: 'rules' }>

/** Something that is not carried. */
export interface NotCarried extends Origin {
  reason: string
}

export type Found = Original | NotCarried

/** Reads the hand-made things of one part, from that part's file or folder. */
export type Reader = (path: string, project: HandMade, self: Self) => Found[]

/** What the forms of its parts do not tell. */
export interface ImportForm {
  /** Other files and folders from which it gets what they hold. */
  alsoReads?: Place[]
  /** Whether it gets this by itself. Undefined where its places decide. */
  gets?(original: Original, project: HandMade, self: Self): boolean | undefined
  /** What lies outside the places of its parts. */
  find?(project: HandMade, self: Self): Found[]
  /** Its other files and folders that no importer reads. */
  unread?: Place[]
}

export interface Importer {
  find(project: HandMade): Found[]
  /** The skills, subagents and commands that it has in a subfolder of the project. */
  findIn(subfolder: string, project: HandMade): Found[]
  /** Whether the agent gets this by itself. Not asked for skills, whose folders the adapter lists. */
  reads(original: Original, project: HandMade): boolean
  /** Its files and folders that no importer reads. */
  unread(): string[]
  /** The key that holds its servers, which may be in its settings file. */
  serversKey: string
}

/** The file that an agent opens by itself on the way to this. */
export const entryFile = (original: Original): string =>
  (original.part === 'rules' && original.includedBy) || original.file

export const isBelow = (file: string, ...folders: string[]): boolean =>
  folders.some((folder) => file === folder || file.startsWith(`${folder}/`))

/** Whether an agent that reads the first of these names in each folder gets the text of `file`. */
export function isFirstOf(names: string[], file: string, project: HandMade): boolean {
  const folder = /^\.(?!github\/.*\/)/.test(file) ? '.' : posix.dirname(file)
  const first = names.map((name) => posix.join(folder, name)).find((path) => project.text(path))
  return first !== undefined && project.text(first) === project.text(file)
}

export const isAnyOf = (names: string[], file: string, project: HandMade): boolean =>
  names.some((name) => isFirstOf([name], file, project))

export const frontmatterOf = (file: string, project: HandMade): Frontmatter => readFrontmatter(file, project.text(file))

/** A file's path below `folder`, without its endings. */
export const nameBelow = (folder: string, file: string): string =>
  posix.relative(folder, file).replace(/(\.instructions)?\.\w+$/, '') || folder

export const markdownBelow = (folder: string, project: HandMade): string[] =>
  project.files(folder).filter((file) => /\.mdc?$/i.test(file))

/** A glob that matches everything is no scope. */
export function rule(file: string, name: string, text: string, paths?: string[]): OriginalRule[] {
  const scoped = paths?.length && !paths.some((glob) => /^\*\*(\/\*)?$|^\*$/.test(glob))
  return text.trim() ? [{ part: 'rules', file, name, text: text.trim(), paths: scoped ? paths : undefined }] : []
}

/** An instructions file at the root, and its namesakes further down as rules for their folders. */
export function instructions(name: string, project: HandMade): OriginalRule[] {
  return [name, ...project.nested(name)].flatMap((file) => {
    const folder = posix.dirname(file).replace(/[*?[\]{}()!]/g, '\\$&')
    return rule(file, file.replace('.', '-'), project.text(file), file === name ? undefined : [`${folder}/**`])
  })
}
