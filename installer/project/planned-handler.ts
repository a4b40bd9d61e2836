import type { Hook } from '../../kit/model.ts'
import type { HandlerPlan } from '../../runtime/protocol.ts'
import { itemsOf, recordOf } from '../../system/values.ts'

/**
 * A handler as it is installed. Only the run time's manifest has its final command, and names the folder that the
 * handlers of a plugin share. Where a damaged manifest lacks it, the kit's own entry stands in.
 */
export function plannedHandler(hook: Hook, manifest: unknown): HandlerPlan | Hook {
  const planned = itemsOf(recordOf(manifest).handlers).find((one) => recordOf(one).name === hook.name)
  return (planned as HandlerPlan | undefined) ?? hook
}
