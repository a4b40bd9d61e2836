import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../../kit/errors.ts'

const PATIENCE = 60_000

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/**
 * Each contender leaves a file named after its process, and goes ahead only if it then sees no other that is alive.
 * A killed holder therefore needs no takeover, in which two waiters could both win. Returns the release.
 */
export async function acquire(folder: string): Promise<() => void> {
  const own = join(folder, `${process.pid}`)
  const release = (): void => rmSync(own, { force: true })
  for (const start = Date.now(); ; ) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      writeFileSync(own, '')
    } catch (error) {
      const message = `cannot keep kit's state here (${(error as NodeJS.ErrnoException).code}).`
      throw new Refusal({ file: folder, message, next: 'Set XDG_STATE_HOME to a folder that you can write.' })
    }
    const others = readdirSync(folder)
      .map(Number)
      .filter((pid) => pid > 0 && pid !== process.pid)
    const rival = others.find(isRunning)
    if (!rival) {
      for (const dead of others) rmSync(join(folder, `${dead}`), { force: true })
      return release
    }
    release()
    if (Date.now() - start > PATIENCE) {
      const next = `Wait for it. If that process is not kit, delete ${join(folder, `${rival}`)}.`
      throw new Refusal({ message: `process ${rival} is changing this project.`, next })
    }
    await new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 50))
  }
}
