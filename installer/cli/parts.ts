// The CLI is built as a few files, its parts. A module is set up when it is first used, and a part is read when the
// first of its modules is. scripts/cli-parts.ts writes them.
import type { CodeCache } from '../../runtime/code-cache.ts'

/** Modules are numbered through the parts, in this order. */
export type CliParts = [name: string, modules: number][]

type Use = (module: number) => object
type SetUp = () => object

interface Part {
  /** The same in all parts that fit together. */
  build: string
  setUps(use: Use): SetUp[]
}

/** Returns `use`, which gives the exports of a module by its number. */
export function linker(parts: CliParts, cache: CodeCache): Use {
  const modules = new Array<object | undefined>(parts.reduce((sum, [, size]) => sum + size, 0))
  const loaded = new Map<string, SetUp[]>()
  let running: string | undefined

  function load(name: string): SetUp[] {
    const { build, setUps } = cache.load(name, { require }) as Part
    running ??= build
    if (build !== running) throw new Error('kit was replaced by another version while it ran. Start it again.')
    return setUps(use)
  }

  function setUp(module: number): object {
    let place = module
    for (const [name, size] of parts) {
      if (place < size) {
        const setUps = loaded.get(name) ?? load(name)
        loaded.set(name, setUps)
        return (setUps[place] as SetUp)()
      }
      place -= size
    }
    throw new Error(`There is no module ${module}.`)
  }

  function use(module: number): object {
    modules[module] ??= setUp(module)
    return modules[module]
  }
  return use
}
