// This copy of kit. The build fills in the constants.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { KitFile } from '../../kit/model.ts'
import { kitFile } from '../../kit/text.ts'

declare const KIT_VERSION: string
declare const KIT_HASH: string

export const version: string = KIT_VERSION
/** Covers the run time and the default kit: all of kit's own that ends up in a project. */
export const contentHash: string = KIT_HASH

/** A path in the built package, whose folder `cli` holds this code. */
export function builtPath(path: string): string {
  return join(__dirname, '..', path)
}

/** One of the run time's files, as the build made it. */
export const builtRuntimeFile = (name: string): KitFile => kitFile(readFileSync(builtPath(`runtime/${name}`)))
