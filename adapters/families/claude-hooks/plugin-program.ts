// What a plugin's program counts on beyond the hook protocol.
import { appendFileSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import type { Event } from '../../../kit/event.ts'
import type { Payload } from '../../../system/values.ts'

/** Ends the name of a plugin's folder in `programs/`. No handler's name has a dot. */
export const PLUGIN_ENDING = '.plugin'

/** A folder of its own that outlasts updates. */
export function pluginEnvironment({ stateFolder }: Event, kitFolder: string): Record<string, string> {
  if (!stateFolder || !kitFolder.endsWith(PLUGIN_ENDING)) return {}
  const data = join(stateFolder, 'plugins', basename(kitFolder, PLUGIN_ENDING))
  try {
    mkdirSync(data, { recursive: true })
  } catch {
    // A guard must still run where state cannot be saved.
  }
  return { CLAUDE_PLUGIN_DATA: data }
}

/**
 * At a stop, plugins look for the last message in the transcript, which each agent keeps in a form of its own. So they
 * get a copy that ends with that message in the form that they know.
 */
export async function withLastMessage<T>(
  input: Payload,
  event: Event,
  kitFolder: string,
  run: (input: Payload) => Promise<T>,
): Promise<T> {
  if (event.type !== 'Stop' || input === event.raw || !kitFolder.endsWith(PLUGIN_ENDING)) return run(input)
  const folder = mkdtempSync(join(tmpdir(), 'kit-'))
  try {
    const own = `${input.transcript_path}`
    const copy = join(folder, 'transcript.jsonl')
    if (existsSync(own)) copyFileSync(own, copy)
    const message = { role: 'assistant', content: [{ type: 'text', text: event.lastMessage ?? '' }] }
    appendFileSync(copy, `${JSON.stringify({ type: 'assistant', message })}\n`)
    return await run({ ...input, transcript_path: copy })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
