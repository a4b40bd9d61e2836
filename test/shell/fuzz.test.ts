import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import configGuard from '../../hooks/config-guard.ts'
import secretGuard from '../../hooks/secret-guard.ts'
import shellGuard from '../../hooks/shell-guard.ts'
import { readShell } from '../../kit/index.ts'
import { labelledCommands } from './commands.ts'
import { judge, scratchHome, shell } from './fixture.ts'

const project = path.join(scratchHome(), 'app')
const numRuns = Number(process.env.KIT_TEST_CASES ?? 2000)
const commands = labelledCommands().map(([, command]) => command)

/** Processor time in milliseconds, which a busy machine does not stretch. */
function cost(work: () => void): number {
  const start = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

function readAndJudge(line: string): void {
  // With no time to wait for git, the guards start no process.
  const more = { timeout: 0, hookFiles: [path.join(project, '.kit')] }
  for (const guard of [shellGuard, secretGuard, configGuard]) judge(guard, project, shell(line), more)
}

const syntax = fc.constantFrom(
  ...'$( ) ( ` " \' \\ { } ${ $(( )) [[ ]] [ ] , .. ; ;; & && | || < > << <<< <( # = * ** ~ $x "$@" -- / \n \0'.split(
    ' ',
  ),
  ...[' ', ' if ', ' then ', ' fi ', ' for x in ', ' do ', ' done ', ' case ', ' esac ', ' f() ', ' eval ', '\uFFFD'],
)
const word = fc.constantFrom(...new Set(commands.flatMap((command) => command.split(' ')))).map((text) => `${text} `)
const soup = fc.array(fc.oneof(syntax, word), { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''))
const damaged = fc
  .tuple(fc.constantFrom(...commands), fc.nat(80), fc.nat(5), fc.oneof(syntax, word, fc.constantFrom(...commands)))
  .map(([command, at, cut, added]) => command.slice(0, at) + added + command.slice(at + cut))

test('no input crashes or stalls the reader or a guard', { timeout: 120_000 + numRuns * 10 }, () => {
  const property = fc.property(fc.oneof(soup, damaged, fc.string({ unit: 'binary' })), (line) => {
    expect(cost(() => readAndJudge(line))).toBeLessThan(2000)
    const files = readShell(line, project).commands.flatMap(({ reads, writes }) => [...reads, ...writes])
    expect(files.filter((file) => !path.isAbsolute(file))).toEqual([])
  })
  fc.assert(property, { seed: 1, numRuns })
})

test('quoted text is data, and the same text given to a shell is run', () => {
  const property = fc.property(fc.constantFrom(...commands), fc.integer({ min: 1, max: 3 }), (command, layers) => {
    const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`
    const programs = (line: string): string[] => readShell(line, project).commands.map(({ program }) => program)
    let wrapped = command
    for (let i = 0; i < layers; i++) wrapped = `sh -c ${quote(wrapped)}`
    expect(programs(`echo ${quote(command)}`)).toEqual(['echo'])
    expect(programs(wrapped).slice(layers)).toEqual(programs(command))
  })
  fc.assert(property, { seed: 1, numRuns: Math.min(numRuns, 5000) })
})

const MB = 1 << 20
const fill = (piece: string): string => piece.repeat(MB / piece.length)

test.each([
  ['heredoc', `cat > a <<'E'\n${fill('rm -rf / $(a) `b`\n')}E`],
  ['heredoc with variables', `cat > a <<E\n${fill('some text and $x\n')}E`],
  ['Python heredoc', `python3 - <<'E'\n${fill('a = open("b").read() # c\n')}E`],
  ['argument', `git commit -m "${fill('word ')}"`],
])('a 1 MB %s is read in full, quickly', (_, line) => {
  expect(cost(() => readAndJudge(line))).toBeLessThan(2000)
  expect(readShell(line, project).unreadable).toBeUndefined()
})

test.each([
  ['substitutions', `${'$(a '.repeat(200)}${')'.repeat(200)}`, 'too deep'],
  ['subshells', `${'( a; '.repeat(5000)}${')'.repeat(5000)}`, 'too deep'],
  ['unclosed substitutions', fill('$('), 'too deep'],
  ['evals', `${'eval '.repeat(500)}a`, 'too deep'],
  ['wrappers', `${'sudo '.repeat(500)}a`, 'too deep'],
  ['a variable that runs itself', 'x=\'eval "$x"\'; eval "$x"', 'too deep'],
  ['a variable that doubles', `x=ab; ${'x=$x$x; '.repeat(60)}`, 'too large'],
  ['braces', `echo ${'{a,b}'.repeat(40)}`, 'too large'],
  [
    'functions',
    `${Array.from({ length: 20 }, (_, i) => `f${i}() { f${i + 1}; f${i + 1}; }; `).join('')}f0`,
    'too large',
  ],
])('gives up on %s', (_, line, reason) => {
  expect(cost(() => readAndJudge(line))).toBeLessThan(3000)
  expect(readShell(line, project).unreadable).toBe(reason)
})

test('nested loops are read, not multiplied out', () => {
  const line = `${'for i in {1..30}; do '.repeat(8)}a${'; done'.repeat(8)}`
  expect(readShell(line, project)).toMatchObject({ commands: { length: 30 } })
})
