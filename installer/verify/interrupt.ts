// Work that must be done even if this process is told to end.
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
const pending = new Set<() => void>()

function listen(method: 'on' | 'off'): void {
  process[method]('exit', cleanUp)
  for (const signal of SIGNALS) process[method](signal, passOn)
}

/** The latest first, so that a process ends before the folder it works in goes. */
function cleanUp(): void {
  for (const task of [...pending].reverse()) task()
}

function passOn(signal: NodeJS.Signals): void {
  cleanUp()
  process.off(signal, passOn)
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal)
}

/** Returns the function that calls the task off. */
export function onInterrupt(task: () => void): () => void {
  if (pending.size === 0) listen('on')
  pending.add(task)
  return () => {
    pending.delete(task)
    if (pending.size === 0) listen('off')
  }
}
