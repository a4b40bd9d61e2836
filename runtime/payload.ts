// What an agent sends to a hook command.
import { type Payload, parsedRecord } from '../system/values.ts'
import type { AgentPlan } from './protocol.ts'

/** `trimStart` also takes off byte-order marks, of which some agents send two on Windows. */
export const parsePayload = (input: string): Payload | undefined => parsedRecord(input.trimStart())

export function readable(payload: Payload | undefined): Payload {
  if (!payload) throw new Error('its payload is not a JSON object')
  return payload
}

export type Guest = NonNullable<AgentPlan['guests']>[number]

/** The other agent that has run this one's registration, if any has. */
export const guestOf = <T extends Guest>(guests: T[] | undefined, payload: Payload | undefined): T | undefined =>
  guests?.find(
    ({ env, field, without }) =>
      ((env && process.env[env]) || (field && payload?.[field])) && !without?.some((one) => payload?.[one]),
  )
