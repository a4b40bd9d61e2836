import type { ShellCommand } from 'behavior-kit'

const CHECKER =
  /^(?:vitest|jest|mocha|ava|tap|tsc|vue-tsc|eslint|oxlint|pytest|py\.test|unittest|tox|nox|mypy|pyright|flake8|pylint|golangci-lint|staticcheck|rspec|rubocop|phpunit|pest|phpstan|ctest|bats|shellcheck)$/
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|gmake|just|task|cargo|go|gradlew?|mvnw?|dotnet|mix|rake|rails|composer|swift|zig|bazel|sbt|dart|flutter|biome|ruff|playwright|hatch|pdm|manage\.py)$/
const CHECK_TASK =
  /^(?:[\w-]*:)*(?:t|tests?|nextest|checks?|lint|clippy|vet|verify|validate|types|type-?check|tsc|e2e|spec)(?:[:_-][\w:-]+)?$/
const LAUNCHER =
  /^(?:npx|pnpx|bunx|uvx?|poetry|pipenv|pdm|hatch|bundle|npm|pnpm|yarn|bun|python[\d.]*|py|node|tsx|ruby|php|bash|sh)$/
const CHECK_SCRIPT = /^(?:run[_-]?)?(?:tests?|checks?|lint|verify|ci)(?:[_-]\w+)?\.\w+$|[._](?:test|spec)\.\w+$/

/** Whether a command runs tests, a linter or a type checker. */
export function isCheck({ program, args }: Pick<ShellCommand, 'program' | 'args'>): boolean {
  if (args.some((arg) => /^--(?:help|version|collect-only|dry-run)$/.test(arg))) return false
  if (CHECKER.test(program) || CHECK_SCRIPT.test(program)) return true
  if (program === 'node' && args.includes('--test')) return true
  const words = args.filter((arg) => !/^[-+]/.test(arg))
  if (/^(?:install|i|add|remove|uninstall|get|view|info|why|new|init)$/.test(words[0] ?? '')) return false
  if (TASK_RUNNER.test(program) && words.slice(0, 4).some((word) => CHECK_TASK.test(word))) return true
  if (!LAUNCHER.test(program)) return false
  const at = args.findIndex((arg) => !/^(?:-|(?:run|exec|x|dlx)$)/.test(arg))
  return at >= 0 && isCheck({ program: args[at]?.replace(/^.*\//, '') ?? '', args: args.slice(at + 1, at + 9) })
}
