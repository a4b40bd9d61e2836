import type { EventName, ToolKind } from './event.ts'

/** A handler's `tools`: one list for all its events, or a list by event. */
export type ToolFilter = ToolKind[] | Partial<Record<EventName, ToolKind[]>>

/** Undefined where the handler sees every tool. */
export function toolsOn(event: EventName, filter: ToolFilter | undefined): ToolKind[] | undefined {
  return Array.isArray(filter) ? filter : filter?.[event]
}
