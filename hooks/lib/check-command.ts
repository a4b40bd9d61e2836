import type { ShellCommand } from 'behavior-kit'
import { includesAny, isOneOf } from './text.ts'

const CHECKERS =
  'vitest jest mocha ava tap tsc vue-tsc eslint oxlint pytest py.test unittest tox nox mypy pyright flake8 pylint golangci-lint staticcheck rspec rubocop phpunit pest phpstan ctest bats shellcheck'
const TASK_RUNNERS =
  'npm pnpm yarn bun deno turbo nx make gmake just task cargo go gradle gradlew mvn mvnw dotnet mix rake rails composer swift zig bazel sbt dart flutter biome ruff playwright hatch pdm manage.py xcodebuild meson'
const CHECK_TASKS = 't test tests nextest check checks lint clippy vet verify validate types typecheck tsc e2e spec'
const LAUNCHERS =
  'npx pnpx bunx uv uvx poetry pipenv pdm hatch bundle npm pnpm yarn bun py node tsx ruby php bash sh coverage'

/** Also with a prefix or a suffix: `:api:test`, `test:unit`, `lint-js`, `testDebug`. */
function isCheckTask(word: string): boolean {
  if (isOneOf(word, CHECK_TASKS)) return true
  if ((!includesAny(word, [':', '-', '_']) && word === word.toLowerCase()) || !/^[\w:-]+$/.test(word)) return false
  return word.split(':').some((part) => part === 'type-check' || isOneOf(part.split(/[_A-Z-]/)[0] ?? '', CHECK_TASKS))
}

function isCheckScript(program: string): boolean {
  return (
    program.includes('.') &&
    /^(?:run[_-]?)?(?:tests?|checks?|lint|verify|ci)(?:[_-]\w+)?\.\w+$|[._](?:test|spec)\.\w+$/.test(program)
  )
}

/** Whether a command runs tests, a linter or a type checker. */
export function isCheck({ program, args }: Pick<ShellCommand, 'program' | 'args'>): boolean {
  if (['--help', '--version', '--collect-only', '--dry-run'].some((flag) => args.includes(flag))) return false
  if (isOneOf(program, CHECKERS) || isCheckScript(program)) return true
  if (program === 'node' && args.includes('--test')) return true
  const words = args.filter((arg) => arg[0] !== '-' && arg[0] !== '+')
  if (isOneOf(words[0] ?? '', 'install i add remove uninstall get view info why new init')) return false
  if (isOneOf(program, TASK_RUNNERS) && words.slice(0, 4).some(isCheckTask)) return true
  if (program === 'pre-commit') return words[0] === 'run'
  const startsCheck = (at: number): boolean =>
    at >= 0 && isCheck({ program: args[at]?.split('/').at(-1) ?? '', args: args.slice(at + 1, at + 9) })
  // The command follows a container's name and options of every kind.
  if (isOneOf(program, 'docker docker-compose podman')) {
    return (words.includes('run') || words.includes('exec')) && args.slice(0, 30).some((_, at) => startsCheck(at))
  }
  if (!isOneOf(program, LAUNCHERS) && !program.startsWith('python')) return false
  const isValue = (at: number): boolean => isOneOf(args[at - 1] ?? '', 'workspace --filter -F -W -X')
  return startsCheck(
    args.findIndex((arg, at) => arg[0] !== '-' && !isOneOf(arg, 'run exec x dlx workspace') && !isValue(at)),
  )
}
