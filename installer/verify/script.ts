import { resolve } from 'node:path'
import type { Asked, Driver, Step, SubagentStep, Turn } from '../../adapters/driver.ts'

export const DONE: Turn = { text: 'done' }

export interface Script {
  /** The answer to a request; `id` is what a tool call in it will be known by. */
  next(asked: Asked, id: string): Turn
  unplayed(): Step[]
}

type Move = (asked: Asked, id: string) => Turn

interface Subagent {
  prompt: string
  script: Script
  startedBy?: string
}

/** Spells neutral steps in an agent's own tools, one for each request, and then says `last`. */
export function scriptOf(driver: Driver, project: string, steps: Step[], last: Turn = DONE): Script {
  const { tools } = driver
  const subagents: Subagent[] = []

  function subagentMoves(step: SubagentStep): Move[] {
    if (!tools.subagent) throw new Error(`${driver.command} has no subagents.`)
    const { start, wait, finish } = tools.subagent
    const prompt = JSON.stringify(step.subagent).slice(1, -1)
    const subagent: Subagent = { prompt, script: scriptOf(driver, project, step.steps ?? [], finish) }
    subagents.push(subagent)
    const begin: Move = (asked, id) => {
      subagent.startedBy = id
      return start(step, asked)
    }
    return wait ? [begin, wait] : [begin]
  }

  function movesOf(step: Step): Move[] {
    if ('write' in step) return [(asked) => tools.write({ ...step, write: resolve(project, step.write) }, asked)]
    if ('edit' in step) return [(asked) => tools.edit({ ...step, edit: resolve(project, step.edit) }, asked)]
    if ('read' in step) return [() => tools.read(resolve(project, step.read))]
    if ('shell' in step) return [() => tools.shell(step.shell)]
    if ('mcp' in step) return [(asked) => tools.mcp(step, asked)]
    return 'subagent' in step ? subagentMoves(step) : [() => step]
  }

  const pending = steps.flatMap((step) => movesOf(step).map((move) => ({ step, move })))
  return {
    next(asked, id) {
      // The parent's requests hold the subagent's prompt too, but only they hold the call that started it.
      const subagent = subagents.findLast(
        ({ prompt, startedBy }) => startedBy && asked.text.includes(prompt) && !asked.text.includes(startedBy),
      )
      return subagent?.script.next(asked, id) ?? pending.shift()?.move(asked, id) ?? last
    },
    unplayed: () => [
      ...new Set(pending.map(({ step }) => step)),
      ...subagents.flatMap(({ script }) => script.unplayed()),
    ],
  }
}
