// `dist/kit.cjs`. Compiling the CLI would take as long as a small install, so it is loaded from V8's code cache.
import { codeCache } from '../kit/runtime/code-cache.ts'

const cache = codeCache(`${__dirname}/cache`)
const { main } = cache.load(`${__dirname}/cli.cjs`, { require }) as typeof import('./cli.ts')
const argv = process.argv.slice(2)

main(argv).then((status) => {
  process.exitCode = status
  // An install runs most of the code, so a cache made after one serves every command.
  if (status === 0 && argv.includes('install') && !argv.some((arg) => /^(-h|--help|--dry-run)$/.test(arg))) cache.save()
})
