// The cmdlets that list, read, write, move and delete files.
import { statSync } from 'node:fs'
import { posix } from 'node:path'
import { locate } from '../locate.ts'
import { UNKNOWN } from '../unknown.ts'
import type { CmdletStart, Cmdlets } from './cmdlet.ts'
import { isFile, pathOf } from './places.ts'
import { asLines, flag, fromLines, searchIn, type WindowsStep } from './step.ts'

const FILTERS = 'filter include exclude'

/** The paths that are given, or else piped in. */
function pathsOf({ given, stdin }: CmdletStart): string[] {
  const named = [...given.all('path'), ...given.rest]
  return (named.length > 0 ? named : fromLines(stdin)).map(pathOf).filter(isFile)
}

const namesOf = ({ given }: CmdletStart): string[] => [...given.all('filter'), ...given.all('include')]

/** The paths, narrowed by `-Filter` and `-Include`. */
function selected(call: CmdletStart): string[] {
  const names = namesOf(call)
  return pathsOf(call).flatMap((path) => (names.length ? searchIn(path, names, call.given.has('recurse')) : path))
}

function isPlainFile(path: string, { cwd }: CmdletStart): boolean {
  try {
    return statSync(locate(cwd, path) ?? '').isFile()
  } catch {
    return false
  }
}

function list(call: CmdletStart): WindowsStep {
  const { given } = call
  if (/^env:/i.test(given.one('path') ?? '')) return { argv: ['printenv'] }
  const paths = given.has('path') || call.pipesFiles ? pathsOf(call) : ['.']
  const found = paths.flatMap((path) =>
    isPlainFile(path, call) ? path : searchIn(path, namesOf(call), given.has('recurse') || given.has('depth')),
  )
  return { argv: ['ls', ...paths], output: asLines(found) }
}

function transfer(program: string, call: CmdletStart, target: string): WindowsStep {
  const sources = selected(call)
  if (sources.length === 0) return {}
  return { argv: [program, ...flag('-r', call.given.has('recurse')), '--', ...sources, pathOf(target)] }
}

function write(call: CmdletStart, paths: string[], append: boolean): WindowsStep {
  const files = paths.map(pathOf).filter(isFile)
  if (paths.length > 0 && files.length === 0) return { into: { file: '', append } }
  const { given } = call
  const values = [...given.all('value'), ...given.all('inputobject')]
  const [file = UNKNOWN, ...others] = files
  const argv = ['tee', ...flag('-a', append), '--', file, ...others]
  return { argv, into: { file, append }, stdin: values.length > 0 ? asLines(values) : undefined }
}

function create(call: CmdletStart, kind = call.given.one('itemtype') ?? 'file'): WindowsStep {
  const { given } = call
  const name = given.one('name')
  const folders = given.has('path') ? [...given.all('path'), ...given.rest] : ['.']
  const paths = folders.map((path) => pathOf(name ? `${path}/${name}` : path)).filter(isFile)
  if (paths.length === 0) return {}
  if (/^d/i.test(kind)) return { argv: ['mkdir', '--', ...paths], output: asLines(paths) }
  if (/^f/i.test(kind) && (given.has('force') || given.has('value'))) return write(call, paths, false)
  return { argv: ['touch', '--', ...paths], output: asLines(paths) }
}

export const FILE_CMDLETS: Cmdlets = {
  'Remove-Item ri rm del erase rd rmdir': {
    positional: 'path',
    valued: `${FILTERS} stream`,
    switches: 'recurse force',
    step: (call) => {
      const paths = selected(call)
      return paths.length ? { argv: ['rm', ...flag('-r', call.given.has('recurse')), '--', ...paths] } : {}
    },
  },
  'Get-ChildItem gci ls dir': {
    positional: 'path filter',
    valued: 'include exclude depth attributes',
    switches: 'recurse force file directory name hidden',
    listsFiles: true,
    step: list,
  },
  'Get-Item gi': {
    positional: 'path',
    valued: FILTERS,
    switches: 'force',
    listsFiles: true,
    step: (call) => ({ output: asLines(selected(call)) }),
  },
  'Get-Content gc cat type Import-Csv ipcsv Import-Clixml Format-Hex fhx': {
    positional: 'path',
    valued: `${FILTERS} totalcount tail head first last readcount delimiter stream`,
    step: (call) => ({ argv: ['cat', '--', ...selected(call)] }),
  },
  'Get-FileHash': { positional: 'path algorithm', step: (call) => ({ argv: ['shasum', '--', ...pathsOf(call)] }) },
  'Select-String sls': {
    positional: 'pattern path',
    valued: 'include exclude context inputobject',
    switches: 'quiet',
    step: (call) => {
      const { given } = call
      const files = given.has('path') || call.pipesFiles ? selected(call) : []
      const flags = [...flag('-q', given.has('quiet')), ...flag('-v', given.has('notmatch'))]
      return { argv: ['grep', ...flags, '--', given.all('pattern').join('|'), ...files] }
    },
  },
  'Set-Content sc Clear-Content clc': {
    positional: 'path value',
    valued: FILTERS,
    step: (call) => write(call, call.given.has('path') || call.pipesFiles ? pathsOf(call) : [], false),
  },
  'Add-Content ac': { positional: 'path value', step: (call) => write(call, call.given.all('path'), true) },
  'Out-File Export-Csv epcsv Export-Clixml': {
    positional: 'filepath',
    valued: 'inputobject width delimiter',
    switches: 'append force',
    step: (call) => write(call, call.given.all('filepath'), call.given.has('append')),
  },
  'Tee-Object tee': {
    positional: 'filepath',
    valued: 'variable inputobject',
    switches: 'append',
    step: ({ given }) => ({ argv: ['tee', ...flag('-a', given.has('append')), ...given.all('filepath').map(pathOf)] }),
  },
  'New-Item ni': { positional: 'path', valued: 'name itemtype value target', switches: 'force', step: create },
  'mkdir md': { positional: 'path', valued: 'name', step: (call) => create(call, 'directory') },
  'Copy-Item cpi cp copy': {
    positional: 'path destination',
    valued: FILTERS,
    switches: 'recurse force',
    step: (call) => transfer('cp', call, call.given.one('destination') ?? '.'),
  },
  'Move-Item mi mv move': {
    positional: 'path destination',
    valued: FILTERS,
    switches: 'force',
    step: (call) => transfer('mv', call, call.given.one('destination') ?? '.'),
  },
  'Rename-Item rni ren': {
    positional: 'path newname',
    step: (call) => {
      const folder = posix.dirname(pathsOf(call)[0] ?? '')
      return transfer('mv', call, `${folder}/${posix.basename(pathOf(call.given.one('newname') ?? UNKNOWN))}`)
    },
  },
  'Set-ItemProperty sp Set-Acl Unblock-File': {
    positional: 'path name value',
    step: (call) => (pathsOf(call).length ? { argv: ['touch', '--', ...pathsOf(call)] } : {}),
  },
  'Expand-Archive': {
    positional: 'path destinationpath',
    step: (call) => ({ argv: ['unzip', ...pathsOf(call), '-d', pathOf(call.given.one('destinationpath') ?? '.')] }),
  },
  'Compress-Archive': {
    positional: 'path destinationpath',
    valued: 'compressionlevel',
    step: (call) => ({ argv: ['zip', pathOf(call.given.one('destinationpath') ?? UNKNOWN), ...pathsOf(call)] }),
  },
}
