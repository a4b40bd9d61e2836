// Where a handler's code lies in the run time.
import type { HandlerPlan } from './protocol.ts'

/** Holds the default handlers that most tool calls run, so that a call loads the code they share once. */
export const JOINED_MODULE = 'default-handlers'

export const JOINED_HANDLERS = [
  'clarity-lock',
  'shell-guard',
  'secret-guard',
  'config-guard',
  'scope-watch',
  'loop-breaker',
  'keep-goal',
  'verify-done',
  'recap',
  'checkpoint',
]

type Joined = Record<string, () => object>

type Placed = Pick<HandlerPlan, 'name' | 'isJoined' | 'run' | 'folder'>

/** Without its ending. */
export const moduleOf = ({ name, isJoined }: Placed): string => (isJoined ? JOINED_MODULE : `handlers/${name}`)

/** Where the program of a `run:` handler is copied to, if it comes from another kit. */
export const programFolderOf = ({ name, folder }: Placed): string => `programs/${folder ?? name}`

/** A file, or a folder with a final slash. */
export const codePathOf = (handler: Placed): string =>
  handler.run ? `${programFolderOf(handler)}/` : `${moduleOf(handler)}.cjs`

export function handlerExports(handler: Placed, load: (module: string) => object): object | undefined {
  const exported = load(moduleOf(handler))
  return handler.isJoined ? (exported as Joined)[handler.name]?.() : exported
}
