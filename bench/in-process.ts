// Calls through Pi's extension, in this process: without the start of one, and without the reading of its input.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import fs from 'fs-extra'
import { hookedProject, SHELL } from './calls.ts'
import { env, median, roundsOf } from './measure.ts'
import { ms, table } from './tables.ts'

type Listener = (event: object, context: object) => Promise<unknown>
type Send = (type: string, event: object) => Promise<{ milliseconds: number; answer: string }>

function extensionIn(dir: string): Send {
  Object.assign(process.env, { HOME: env.HOME, KIT_ATTENDED: '0' })
  delete process.env.XDG_STATE_HOME
  const listeners = new Map<string, Listener>()
  const extension = createRequire(join(dir, 'index.js'))('./.kit/runtime/hook.cjs').plugin('pi')
  extension({ on: (name: string, listener: Listener) => listeners.set(name, listener), sendMessage() {} })
  const sessionManager = { getSessionId: () => 'bench', getEntries: () => [] }
  const context = { cwd: dir, hasUI: false, mode: 'print', sessionManager, ui: { notify() {}, setStatus() {} } }
  return async (type, event) => {
    const start = performance.now()
    const given = await (listeners.get(type) as Listener)({ type, content: [], isError: false, ...event }, context)
    const milliseconds = performance.now() - start
    const answer = JSON.stringify(given ?? '')
    if (/^\{"block"|kit: .{0,40}it failed/.test(answer)) throw new Error(`This call should pass: ${answer}`)
    return { milliseconds, answer }
  }
}

/** Edits and commands in turn, in one conversation. Returns the median of the last of each kind. */
async function toolCalls(calls: number): Promise<number[]> {
  const send = extensionIn(hookedProject(20))
  const times: number[][] = [[], [], [], []]
  for (let call = 0; call < calls; call++) {
    const tool =
      call % 2
        ? { toolName: 'bash', input: { command: `${SHELL} # ${call}` } }
        : { toolName: 'write', input: { path: `src/n${call % 10}.ts`, content: 'x' } }
    for (const [after, type] of ['tool_call', 'tool_result'].entries())
      times[(call % 2) * 2 + after]?.push((await send(type, tool)).milliseconds)
  }
  return times.map((series) => median(series.slice(-50)))
}

const SECRETS = Array.from({ length: 20 }, (_, index) => `v4lue${(index * 7919 + 104_729).toString(36).repeat(4)}`)

/** Real code, with `secrets` spread through it. */
function output(megabytes: number, secrets: string[]): string {
  const sources = fs.readdirSync('runtime').filter((name) => name.endsWith('.ts'))
  const code = sources.map((name) => fs.readFileSync(join('runtime', name), 'utf8')).join('\n')
  const piece = `${code}\n${secrets.join('\n')}\n`
  return piece.repeat(Math.ceil((megabytes << 20) / piece.length)).slice(0, megabytes << 20)
}

async function redaction(send: Send, megabytes: number, secrets: string[]): Promise<number> {
  const content = [{ type: 'text', text: output(megabytes, secrets) }]
  const times: number[] = []
  for (let round = 0; round < roundsOf(11); round++) {
    const { milliseconds, answer } = await send('tool_result', { toolName: 'read', input: { path: 'log' }, content })
    if (secrets.some((secret) => answer.includes(secret)) || answer.includes('[kit:redacted]') !== secrets.length > 0)
      throw new Error('The result was not blanked as it should be.')
    times.push(milliseconds)
  }
  return median(times)
}

export async function inProcess(): Promise<void> {
  const early = await toolCalls(200)
  const late = await toolCalls(2000)
  const kinds = ['before an edit', 'after an edit', 'before a shell command', 'after a shell command']
  table(
    `Inside an agent's process, on Node ${process.versions.node}`,
    ['Call', 'After 200 calls, ms', 'After 2,000 calls, ms'],
    kinds.map((kind, row) => [kind, ms(early[row] ?? 0), ms(late[row] ?? 0)]),
  )

  const dotEnv = SECRETS.map((value, index) => `TOKEN_${index}=${value}\n`).join('')
  const send = extensionIn(hookedProject(20, { '.env': dotEnv, '.gitignore': '.env\n' }))
  const rows: string[][] = []
  const results = { 'nothing to blank': [], 'all of them, and a token': [...SECRETS, `ghp_${'aB3d'.repeat(9)}`] }
  for (const [label, secrets] of Object.entries(results))
    rows.push([label, ms(await redaction(send, 1, secrets)), ms(await redaction(send, 10, secrets))])
  table(`Redaction, with ${SECRETS.length} secrets in .env`, ['Result', '1 MB, ms', '10 MB, ms'], rows)
}
