// A thread that ends the main thread's running code, through the inspector, once it is overdue or fills the heap.
// Starting it costs half as much as starting Node, so a call has at most one, and most have none.

const WATCHDOG = `
const { parentPort, workerData: deadline } = require('node:worker_threads')
const room = require('node:v8').getHeapStatistics().heap_size_limit / 2
let watched = 0
let base = 0
let stopped = false
setInterval(() => {
  const end = deadline[0]
  const used = process.memoryUsage.rss()
  if (end !== watched) [watched, base, stopped] = [end, used, false]
  const full = used - base > room
  if (!end || stopped || !(full || Date.now() > end + 50)) return
  stopped = true
  const session = new (require('node:inspector').Session)()
  session.connectToMainThread()
  session.post('Runtime.terminateExecution', () => {
    session.disconnect()
    if (full) parentPort.postMessage(end)
  })
}, 5)`

/** Sets the time at which running code is ended. 0 calls that off. */
export type Watchdog = (end: number) => void

/** `onFull` hears that the code was ended for its memory. */
export function startWatchdog(onFull: () => void): Watchdog {
  const deadline = new Float64Array(new SharedArrayBuffer(8))
  const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads')
  new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: deadline })
    .on('error', () => {})
    .on('message', (end) => end === deadline[0] && onFull())
    .unref()
  return (end) => {
    deadline[0] = end
  }
}
