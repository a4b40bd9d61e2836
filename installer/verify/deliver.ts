// Puts a made-up tool call to the registered command or the generated plugin, as an agent would.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Execute } from '../../adapters/driver.ts'
import { jsonError } from '../../adapters/formats/json-error.ts'
import { type Attempt, answerOf, type PluginDelivery, type Rehearsal, type Stage } from '../../adapters/rehearsal.ts'
import { shellLaunch } from '../../system/launch.ts'
import type { Exit } from '../../system/process.ts'
import { textOf } from '../../system/values.ts'

export interface DeliveryOutcome {
  denial?: string
  /** Why the call was not judged. */
  fault?: string
}

/** Decides the folder and the environment in which a program runs. */
export type Starter = (program: string) => Execute

export function crashOf({ status, stderr, timedOut }: Exit): string | undefined {
  if (status === 0) return undefined
  const ending = timedOut ? 'did not end' : status === null ? 'was killed' : `ended with status ${status}`
  const said = /^\w*Error.*|fatal error.*/im.exec(stderr)?.[0] ?? stderr.replace(/\s+/g, ' ').trim().slice(0, 200)
  return `The hook ${ending}${said ? `: ${said}` : '.'}`
}

export function runCommand(
  start: Starter,
  command: string,
  input: string,
  env?: Record<string, string>,
): Promise<Exit> {
  const { program, args } = shellLaunch(command, { ...process.env, ...env })
  return start(program)({
    args,
    env,
    converse: async ({ stdin }) => void stdin.end(input),
  })
}

/** Node takes a `.js` file for a module only in some packages, so it is given the text, and told where that lies. */
function pluginScript({ plugin, call, host }: PluginDelivery, text: string, project: string): string {
  const placed = text.replaceAll('import.meta.url', () => JSON.stringify(pathToFileURL(join(project, plugin))))
  return `import(${JSON.stringify(`data:text/javascript,${encodeURIComponent(placed)}`)})
    .then((exports) => (${host})(exports, ...${JSON.stringify([call, project])}))
    .then((denial) => process.stdout.write('\\n' + JSON.stringify({ denial }), () => process.exit(0)))`
}

export async function deliver(
  rehearsal: Rehearsal,
  attempt: Attempt,
  stage: Stage,
  start: Starter,
): Promise<DeliveryOutcome> {
  const delivery = rehearsal.deliver(attempt, stage)
  if ('plugin' in delivery) {
    const text = stage.files.text(delivery.plugin)
    if (text === undefined) return { fault: `${delivery.plugin} is missing.` }
    // A plugin runs in the agent's own engine, which does not start Node for it.
    const launch = { args: ['--eval', pluginScript(delivery, text, stage.project)], env: { NODE_OPTIONS: '' } }
    const exit = await start(process.execPath)(launch)
    const lost = exit.stdout.endsWith('}') ? undefined : 'The plugin never answered.'
    return { denial: textOf(answerOf(exit).denial), fault: crashOf(exit) ?? lost }
  }
  const [command] = delivery.commands
  if (command === undefined) return {}
  const exit = await runCommand(start, command, JSON.stringify(delivery.payload), delivery.env)
  return { denial: delivery.denial(exit), fault: crashOf(exit) ?? strayOutput(exit) }
}

/** An agent parses all that a hook prints. The text is not repeated, as it could hold a secret. */
export function strayOutput({ stdout }: Exit): string | undefined {
  const isLost = stdout.split('\n').some((line) => jsonError(line))
  return isLost ? 'The hook printed something besides its answer, so the agent loses the answer.' : undefined
}
