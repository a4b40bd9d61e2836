import { type Problem, Refusal } from '../errors.ts'
import { suggest } from '../nearest.ts'
import { listOf } from '../text.ts'

export type FileAndLine = Pick<Problem, 'file' | 'line'>

/** The place of what these keys lead to. */
export type Locate = (...at: (string | number)[]) => FileAndLine

/** Gathers a load's mistakes, so that the user gets all of them in one run. */
export class Problems {
  readonly errors: Problem[] = []
  readonly warnings: Problem[] = []
  readonly agentIds: readonly string[]

  constructor(agentIds: readonly string[]) {
    this.agentIds = agentIds
  }

  refuse(place: FileAndLine, message: string, next: string): void {
    this.errors.push({ ...place, message, next })
  }

  warn(place: FileAndLine, message: string, next?: string): void {
    this.warnings.push({ ...place, message, next })
  }

  /** Runs `step`, and notes its refusal instead of stopping. */
  attempt<T>(step: () => T, place?: () => FileAndLine): T | undefined {
    try {
      return step()
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      this.errors.push(...error.problems.map((problem) => (problem.file ? problem : { ...problem, ...place?.() })))
      return undefined
    }
  }

  checkAgents(ids: string[] | undefined, place: (index: number) => FileAndLine): void {
    ids?.forEach((id, index) => {
      if (!this.agentIds.includes(id)) this.refuse(place(index), `unknown agent "${id}".`, suggest(id, this.agentIds))
    })
  }

  /** For an entry of `kit.yaml`, which may name agents in `agents` and in `mode`. */
  checkAgentsOf({ agents, mode }: { agents?: string | string[]; mode?: string | object }, place: Locate): void {
    this.checkAgents(listOf(agents), (index) => place('agents', index))
    if (typeof mode === 'object') this.checkAgents(Object.keys(mode), () => place('mode'))
  }

  /** Names become file names, keys and parts of commands. */
  checkName(name: string, place: () => FileAndLine): boolean {
    const valid = /^[A-Za-z0-9][\w-]{0,63}$/.test(name)
    if (!valid)
      this.refuse(place(), `"${name}" cannot be a name.`, 'Use up to 64 letters, digits, hyphens and underscores.')
    return valid
  }
}
