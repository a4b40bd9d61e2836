// `dist/kit.cjs`. Compiling the CLI would take as long as a small install, so it is loaded from V8's code cache.
import { existsSync } from 'node:fs'
import { codeCache } from '../../runtime/code-cache.ts'
import { saveCode } from '../../runtime/save-code.ts'
import { cacheRoot } from '../sources/cache-root.ts'
import { type CliParts, linker } from './parts.ts'

/** Written in by the build. */
declare const KIT_PARTS: CliParts

// The build of a checkout fills a cache of its own. The package has none, since one fits only one version of Node.
const caches = existsSync(`${__dirname}/cache`) ? `${__dirname}/cache` : `${cacheRoot()}/code`
const cache = codeCache(`${__dirname}/cli`, `${caches}/${process.version}`)
const { main } = linker(KIT_PARTS, cache)(0) as typeof import('./index.ts')
const argv = process.argv.slice(2)

/** These run too little to make a good first cache, and a CI machine is thrown away with its own. */
const startsNoCache = process.env.CI || argv.some((arg) => /^(check|help|-h|--help|-V|--version|--dry-run)$/.test(arg))

main(argv).then((status) => {
  process.exitCode = status
  if (status === 0 && (cache.compiled[0]?.cached || !startsNoCache)) saveCode(cache)
})
