// Another program that keeps a setup for coding agents, and what its readers share.
import { type Frontmatter, readFrontmatter } from '../../kit/load/frontmatter.ts'
import { valuesIn } from '../../kit/load/prompts.ts'
import { mapValues } from '../../kit/text.ts'
import { isRecord, type Payload, recordOf } from '../../system/values.ts'
import { usualServer } from '../formats/usual-servers.ts'
import type { Found, HandMade } from '../importer.ts'

export interface OtherInstaller {
  id: string
  /** The folder of its sources. Whatever in it no reader takes is listed. */
  folder?: string
  /** Its own settings, which mean nothing once its sources are gone. */
  configs: string[]
  /** The commands that write agents' files from its sources. */
  commands: string[]
  /** Where the first of them erases entries of ours: the files that show that the tool is in use. */
  signs?: string[]
  /** Knows a file in which it has joined several rules. */
  joined?: { mark: RegExp; ownText: RegExp }
  find(project: HandMade): Found[]
  /** The agents that it is set to write for. */
  agents?(project: HandMade): string[]
}

/** Enough of a project, or of a fetched source, to read Markdown from. */
export type Texts = Pick<HandMade, 'text' | 'files'>

export const markdownIn = (folder: string, project: Texts): (Frontmatter & { file: string })[] =>
  project
    .files(folder)
    .filter((file) => /\.md$/i.test(file))
    .map((file) => ({ file, ...readFrontmatter(file, project.text(file)) }))

/** The tools' names for agents, where they are not a kit's. */
const AGENTS: Record<string, string | undefined> = {
  claudecode: 'claude',
  'claudecode-legacy': 'claude',
  codexcli: 'codex',
  geminicli: 'gemini',
  'gemini-cli': 'gemini',
  copilotcli: 'copilot',
  vscode: 'copilot',
  qwencode: 'qwen',
  factory: 'droid',
  factorydroid: 'droid',
  kilocode: 'kilo',
  grokcli: 'grok',
  'kimi-code': 'kimi',
  augmentcode: 'augment',
  'kiro-cli': 'kiro',
  'antigravity-cli': 'antigravity',
}

export const agentId = (name: string): string => AGENTS[name] ?? name

/** Undefined for all agents. */
export function agentsOf(targets: unknown): string[] | undefined {
  const names = valuesIn(targets)
  return names?.some((name) => name === '*' || name === 'all') ? undefined : names?.map(agentId)
}

/** `${env:NAME}` and `${input:name}` as plain variables, and paths from the project root. */
function respelt(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(respelt)
  if (isRecord(value)) return mapValues(value, respelt)
  if (typeof value !== 'string') return value
  return value
    .replace(/\$\{env:(\w+)\}/g, '${$1}')
    .replace(/\$\{input:([\w.-]+)\}/g, (_, name: string) => `\${${name.toUpperCase().replace(/\W/g, '_')}}`)
    .replaceAll('${workspaceFolder}', '.')
    .replaceAll('${userHome}', '${HOME}')
}

const withoutEmptyMaps = (server: Payload): Payload =>
  Object.fromEntries(Object.entries(server).filter(([, value]) => !isRecord(value) || Object.keys(value).length > 0))

/** One server in the usual shape. `at` is its place in the file. */
export function serverAt(file: string, at: (string | number)[], name: string, given: unknown): Found {
  const { targets, ...server } = withoutEmptyMaps(recordOf(respelt(given)))
  const read = usualServer(server)
  if (typeof read === 'string') return { file, reason: `the server ${name}: ${read}` }
  return { part: 'mcp', file, name, at: [at], ...read, only: agentsOf(targets) }
}

export const serversBelow = (file: string, key: string, project: HandMade): Found[] =>
  Object.entries(recordOf(project.data(file)[key])).map(([name, server]) => serverAt(file, [key, name], name, server))
