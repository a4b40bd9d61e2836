// Finds a cmdlet by any of its names, and has those that are not about files.
import { posix } from 'node:path'
import { locate } from '../locate.ts'
import { someFilesOf } from '../programs/printers.ts'
import { isKnown, UNKNOWN } from '../unknown.ts'
import type { Cmdlet, CmdletStart, Cmdlets } from './cmdlet.ts'
import { FILE_CMDLETS } from './file-cmdlets.ts'
import { newTempFile, pathOf } from './places.ts'
import { programStep } from './programs.ts'
import { asLines, type WindowsStep } from './step.ts'

const someOf = ({ stdin }: CmdletStart): WindowsStep => ({ output: someFilesOf(stdin) })

const option = (name: string, values: string[]): string[] => values.flatMap((value) => [name, pathOf(value)])

function start({ given }: CmdletStart): WindowsStep {
  const line = given.all('argumentlist').join(' ')
  const words = line.match(/(?:"[^"]*"|[^\s"])+/g)?.map((word) => word.replaceAll('"', '')) ?? []
  const { written, step } = programStep([given.one('filepath') ?? UNKNOWN, ...words])
  const argv = step.argv ?? written
  const folder = option('-C', given.all('workingdirectory'))
  const file = given.one('redirectstandardoutput')
  return { argv: folder.length ? ['env', ...folder, ...argv] : argv, into: file ? { file, append: false } : undefined }
}

function splitPath({ given, stdin }: CmdletStart): WindowsStep {
  const path = pathOf(given.one('path') ?? stdin.trim())
  if (given.has('leaf')) return { output: asLines([posix.basename(path)]) }
  return { output: asLines([isKnown(path) ? posix.dirname(path) : UNKNOWN]) }
}

const OTHER_CMDLETS: Cmdlets = {
  'Set-Location sl cd chdir': {
    positional: 'path',
    step: ({ given }) => ({ argv: ['cd', '--', ...given.all('path').map(pathOf)] }),
  },
  'Push-Location pushd': {
    positional: 'path',
    step: ({ given }) => ({ argv: ['pushd', '--', pathOf(given.one('path') ?? '.')] }),
  },
  'Pop-Location popd': { step: () => ({ argv: ['popd'] }) },
  'Get-Location gl pwd': { step: () => ({ argv: ['pwd'] }) },
  'Join-Path': {
    positional: 'path childpath',
    valued: 'additionalchildpath',
    step: ({ given }) => {
      const below = [...given.all('childpath'), ...given.all('additionalchildpath'), ...given.rest]
      return { output: asLines(given.all('path').map((path) => pathOf([path, ...below].join('/')))) }
    },
  },
  'Split-Path': { positional: 'path', switches: 'parent leaf', step: splitPath },
  'Resolve-Path rvpa Convert-Path cvpa': {
    positional: 'path',
    listsFiles: true,
    step: ({ given, cwd }) => ({
      output: asLines(given.all('path').map((path) => locate(cwd, pathOf(path)) ?? UNKNOWN)),
    }),
  },
  'Test-Path': {
    positional: 'path',
    step: ({ given }) => ({ argv: ['test', '-e', ...given.all('path').map(pathOf)], output: `${UNKNOWN}\n` }),
  },
  'New-TemporaryFile': { step: () => ({ output: asLines([newTempFile()]) }) },
  'Get-Command gcm': { positional: 'name', step: ({ given }) => ({ argv: ['which', ...given.all('name')] }) },
  'Write-Output write echo Write-Host Write-Warning Write-Error Write-Information': {
    valued: 'foregroundcolor backgroundcolor separator',
    positional: 'object',
    step: ({ given, stdin }) => {
      const values = ['object', 'inputobject', 'message'].flatMap((name) => given.all(name)).concat(given.rest)
      return { argv: ['echo', ...values], output: values.length ? asLines(values) : stdin }
    },
  },
  'Out-Null': { step: () => ({ into: { file: '', append: false } }) },
  'Measure-Object measure': { step: () => ({ argv: ['wc'], output: '0\n' }) },
  'Sort-Object sort Get-Unique gu Out-String': { listsFiles: 'as piped', step: ({ stdin }) => ({ output: stdin }) },
  'Where-Object where ?': { listsFiles: 'as piped', step: someOf },
  'Select-Object select': {
    valued: 'first last skip index',
    listsFiles: 'as piped',
    step: (call) =>
      ['first', 'last', 'index'].some((name) => call.given.has(name)) ? someOf(call) : { output: call.stdin },
  },
  'Invoke-Expression iex': {
    positional: 'command',
    step: ({ given }) => ({ argv: ['iex', ...given.all('command')] }),
  },
  'Start-Process saps start': {
    positional: 'filepath argumentlist',
    valued: 'workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror redirectstandardinput',
    switches: 'wait',
    step: start,
  },
  'Invoke-WebRequest iwr Invoke-RestMethod irm Start-BitsTransfer': {
    positional: 'uri',
    valued: 'outfile infile method body headers contenttype timeoutsec useragent form source destination',
    step: ({ given }) => {
      const saved = option('-o', [...given.all('outfile'), ...given.all('destination')])
      const body = given.all('body').flatMap((value) => ['--data-raw', value])
      const method = option('-X', given.all('method')).map((word) => word.toUpperCase())
      return { argv: ['curl', ...method, ...saved, ...option('-T', given.all('infile')), ...body, ...given.all('uri')] }
    },
  },
}

let index: Map<string, [name: string, cmdlet: Cmdlet]> | undefined

/** The cmdlet that `word` names, with its own name. */
export function cmdletOf(word: string): [name: string, cmdlet: Cmdlet] | undefined {
  index ??= new Map(
    Object.entries({ ...FILE_CMDLETS, ...OTHER_CMDLETS }).flatMap(([names, cmdlet]) => {
      let own = ''
      return names.split(' ').map((name): [string, [string, Cmdlet]] => {
        if (!own || name.includes('-')) own = name
        return [name.toLowerCase(), [own, cmdlet]]
      })
    }),
  )
  return index.get(word.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, ''))
}
