// A scratch project, and conversations that call handlers directly with the defaults from kit.yaml.

import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'yaml'
import type { Store, Tool, Verdict } from '../../kit/event.ts'
import { type ToolFilter, toolsOn } from '../../kit/tool-filter.ts'
import { repository as ROOT, scratch, writeFiles } from '../support.ts'

interface Entry {
  description: string
  on: string | string[]
  tools?: ToolFilter
  options?: Record<string, unknown>
}

export { ROOT }
export const ENTRIES: Record<string, Entry> = parse(readFileSync(path.join(ROOT, 'kit.yaml'), 'utf8')).hooks

type Run = (event: object) => Verdict | undefined
const HANDLERS: Record<string, Run> = {}
for (const name of Object.keys(ENTRIES)) HANDLERS[name] = (await import(`../../hooks/${name}.ts`)).default

export function has(program: string): boolean {
  return !spawnSync(program, ['--version'], { input: '' }).error
}

export function git(dir: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  return execFileSync('git', [...identity, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim()
}

export function folder(files: Record<string, string> = {}): string {
  const dir = scratch()
  writeFiles(dir, files)
  return dir
}

export function commit(dir: string, files: Record<string, string>): void {
  writeFiles(dir, files)
  git(dir, 'add', '-A')
  git(dir, 'commit', '--allow-empty', '-m', 'Change files')
}

export function repository(files: Record<string, string> = {}): string {
  const dir = folder()
  git(dir, 'init', '-b', 'main')
  commit(dir, files)
  return dir
}

export class MemoryStore implements Store {
  values = new Map<string, string>()
  writes = 0

  get<T>(key: string): T | undefined {
    const text = this.values.get(key)
    return text === undefined ? undefined : JSON.parse(text)
  }

  set(key: string, value: unknown): void {
    this.writes++
    this.values.set(key, JSON.stringify(value))
  }

  update<T>(key: string, change: (current: T | undefined) => T): T {
    const value = change(this.get<T>(key))
    this.set(key, value)
    return value
  }
}

let conversations = 0

export class Conversation {
  session = `conversation-${conversations++}`
  store = { session: new MemoryStore(), project: new MemoryStore() }
  project: string
  names: string[]
  /** Overrides fields of every event; its `options` are laid over the defaults. */
  fields: { options?: object; [field: string]: unknown }

  constructor(project: string, names: string[], fields: Conversation['fields'] = {}) {
    this.project = project
    this.names = names
    this.fields = fields
  }

  /** Another conversation in the same work tree. */
  next(fields: Conversation['fields'] = this.fields): Conversation {
    const next = new Conversation(this.project, this.names, fields)
    next.store.project = this.store.project
    return next
  }

  /** Runs the handlers that kit.yaml registers for the event, and merges their verdicts. */
  send(type: string, details: { tool?: Tool; [field: string]: unknown } = {}): Verdict {
    const { project, session, store, fields } = this
    const verdict: Verdict = {}
    for (const name of this.names) {
      const { on, tools, options } = ENTRIES[name] as Entry
      if (![on].flat().includes(type) || (details.tool && toolsOn(type, tools)?.includes(details.tool.kind) === false))
        continue
      const event = {
        type,
        project,
        cwd: project,
        session,
        store,
        handlers: this.names,
        timeout: 10_000,
        ...fields,
        ...details,
      }
      Object.assign(verdict, HANDLERS[name]?.({ ...event, options: { ...options, ...fields.options } }))
    }
    return verdict
  }

  say(prompt: string, lastMessage?: string): Verdict {
    return this.send('UserPromptSubmit', { prompt, lastMessage })
  }

  start(source = 'startup'): Verdict {
    return this.send('SessionStart', { source })
  }

  tool(type: 'PreToolUse' | 'PostToolUse', tool: Partial<Tool>): Verdict {
    const paths = (tool.paths ?? []).map((file) => path.resolve(this.project, file))
    return this.send(type, { tool: { kind: 'other', name: 'tool', input: {}, ...tool, paths } })
  }

  wantsToEdit(file = 'src/app.js'): Verdict {
    return this.tool('PreToolUse', { kind: 'edit', paths: [file] })
  }

  wantsToRun(command: string): Verdict {
    return this.tool('PreToolUse', { kind: 'shell', command })
  }

  /** Writes the file, and reports the edit. */
  edited(file: string, written = 'changed\n'): Verdict {
    writeFiles(this.project, { [file]: written })
    const edits = [{ path: path.resolve(this.project, file), action: 'write' as const, written }]
    return this.tool('PostToolUse', { kind: 'edit', paths: [file], written, edits })
  }

  /** Reports a command without running it. */
  ran(command: string, result: Pick<Tool, 'output' | 'failed'> = { failed: false }): Verdict {
    return this.tool('PostToolUse', { kind: 'shell', command, output: '', ...result })
  }
}
