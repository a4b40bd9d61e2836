// Which handlers a call is for.
import type { Event, Tool } from '../event.ts'
import { editTool, readPatch } from '../patch.ts'
import { relativePath } from '../paths.ts'
import type { ShellScript } from '../shell/types.ts'
import { toolsOn } from '../tool-filter.ts'
import type { HandlerPlan } from './protocol.ts'

/** What the payload of a known tool lacks. A guard cannot judge such a call. */
export function lacking({ kind, command, paths }: Tool): string | undefined {
  if (kind === 'shell' && typeof command !== 'string') return 'command'
  return (kind === 'edit' || kind === 'read') && paths.length === 0 ? 'paths' : undefined
}

export function wantsTool(
  { tools, paths }: HandlerPlan,
  tool: Tool,
  { type, project }: Pick<Event, 'type' | 'project'>,
): boolean {
  if (toolsOn(type, tools)?.includes(tool.kind) === false) return false
  if (!paths || lacking(tool)) return true
  const matches = (patterns: string[], path: string): boolean =>
    patterns.some((pattern) => new RegExp(pattern).test(path))
  return tool.paths
    .map((path) => relativePath(project, path))
    .some((path) => (paths.include.length === 0 || matches(paths.include, path)) && !matches(paths.exclude, path))
}

/** The edit in a shell command that runs `apply_patch`, if there is one. */
export function patchInShell(
  tool: Tool,
  cwd: string,
  readShell: (command: string, cwd: string) => ShellScript,
): Tool | undefined {
  const { kind, command } = tool
  if (kind !== 'shell' || !command?.includes('*** Begin Patch') || !/apply_?patch/.test(command)) return undefined
  const edits = readShell(command, cwd)
    .commands.filter(({ program }) => /^apply_?patch$/.test(program))
    // Where the patch arrives by a way that cannot be followed, the command line itself still holds it.
    .flatMap((one) =>
      readPatch(
        [one.stdin, ...one.args].find((text) => text?.includes('*** Begin Patch')) ?? command.replaceAll('\\n', '\n'),
        one.cwd ?? cwd,
      ),
    )
  return edits.length > 0
    ? { ...editTool('apply_patch', tool.input, edits), output: tool.output, failed: tool.failed }
    : undefined
}
