// Checks an item's `native`: keys by agent, which go into that agent's file unread.
import { isRecord } from '../../system/values.ts'
import { type HasNative, isPathBelow } from '../native.ts'
import type { FileAndLine, Problems } from './problems.ts'
import { refuseSecretIn } from './settings.ts'

export function nativeIn(given: unknown, place: (...at: string[]) => FileAndLine, problems: Problems): HasNative {
  if (given === undefined || given === null) return {}
  if (!isRecord(given) || !Object.values(given).every(isRecord)) {
    problems.refuse(
      place(),
      '"native" must be a map of agents, each with its keys.',
      'Write `native: { <agent>: { … } }`.',
    )
    return {}
  }
  const native = given as NonNullable<HasNative['native']>
  for (const [agent, keys] of Object.entries(native)) {
    problems.checkAgents([agent], () => place(agent))
    for (const key of ['savedIn', 'savedAs'].filter((one) => one in keys && !isPathBelow(keys[one])))
      problems.refuse(place(agent, key), `"${key}" must be a path that leads down.`, 'Write it like `web/app`.')
    for (const [key, value] of Object.entries(keys)) refuseSecretIn(value, [key], () => place(agent, key), problems)
  }
  return { native }
}
