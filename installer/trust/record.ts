import { isDeepStrictEqual } from 'node:util'
import { writeWhole } from '../../runtime/store.ts'
import { readTrust, type Trust, trustFile, trustFor } from '../../runtime/user/trust.ts'
import { asStored } from '../../system/values.ts'

/** `project` is a real path. */
export function trustProject(project: string): Trust {
  const trust: Trust = asStored(trustFor(project))
  if (!isDeepStrictEqual(readTrust(trustFile(trust)), trust)) writeWhole(trustFile(trust), JSON.stringify(trust))
  return trust
}
