// The properties, methods and operators whose result or effect can be told. A file or folder stands for its path.
import { posix } from 'node:path'
import { byName } from '../arguments.ts'
import { tempFolder } from '../locate.ts'
import { DOWNLOADED, isKnown, UNKNOWN } from '../unknown.ts'
import { newTempFile, pathOf } from './places.ts'
import { flag, type WindowsStep } from './step.ts'

/** What is made of downloaded text is still downloaded. */
export const unknownFrom = (values: string[]): string[] => [
  values.some((value) => value.includes(DOWNLOADED)) ? DOWNLOADED : UNKNOWN,
]

const ifKnown = (change: (value: string) => string) => (values: string[]) =>
  values.map((value) => (isKnown(value) ? change(value) : UNKNOWN))

const FOLDERS: Record<string, string> = {
  userprofile: '~',
  desktop: '~/Desktop',
  mydocuments: '~/Documents',
  personal: '~/Documents',
  applicationdata: '~/AppData/Roaming',
  localapplicationdata: '~/AppData/Local',
}

/** Members that only compute, by `type::name` or by name. They get the values of their object, and their arguments. */
export const computedBy = byName<(values: string[], args: string[]) => string[]>({
  'fullname path providerpath pspath source content tostring trim trimend trimstart': (values) => values,
  name: (values) => values.map((value) => posix.basename(pathOf(value))),
  'parent directory directoryname': ifKnown((value) => `${pathOf(value)}/..`),
  'count length contains startswith endswith indexof equals string::isnullorempty string::isnullorwhitespace': () => [
    '0',
  ],
  'tolower tolowerinvariant': ifKnown((value) => value.toLowerCase()),
  'split substring replace toupper': unknownFrom,
  'environment::setenvironmentvariable': () => [],
  'environment::getfolderpath': (_, [name = '']) => [pathOf(`${FOLDERS[name.toLowerCase()] ?? UNKNOWN}`)],
  'io.path::combine io.path::join': (_, args) => [pathOf(args.join('/'))],
  'io.path::getfullpath': (_, args) => args,
  'io.path::gettemppath': () => [`${tempFolder()}/`],
  'io.path::gettempfilename': () => [newTempFile()],
  'convert::frombase64string': (_, args) =>
    ifKnown((value) => Buffer.from(value, 'base64').toString().replaceAll('\0', ''))(args),
  getstring: (_, args) => args,
})

const write =
  (append: boolean) =>
  (_: string[], [file = UNKNOWN, stdin = '']: string[]): WindowsStep => ({
    argv: ['tee', ...flag('-a', append), '--', pathOf(file)],
    into: { file, append },
    stdin,
  })

/** Methods that do what a program does. */
export const stepOfMethod = byName<(values: string[], args: string[]) => WindowsStep>({
  'io.file::readalltext io.file::readalllines io.file::readallbytes io.file::readlines io.file::opentext io.file::openread io.streamreader::new':
    (_, [file = UNKNOWN]) => ({ argv: ['cat', '--', pathOf(file)] }),
  'io.file::writealltext io.file::writealllines io.file::writeallbytes io.file::create io.file::createtext io.streamwriter::new':
    write(false),
  'io.file::appendalltext io.file::appendalllines': write(true),
  'io.file::delete io.directory::delete': (_, [path = UNKNOWN, recursive]) => ({
    argv: ['rm', ...flag('-r', recursive === 'True'), '--', pathOf(path)],
  }),
  delete: (paths, [recursive]) => ({ argv: ['rm', ...flag('-r', recursive === 'True'), '--', ...paths.map(pathOf)] }),
  'io.file::copy': (_, args) => ({ argv: ['cp', '--', ...args.slice(0, 2).map(pathOf)] }),
  'io.file::move io.directory::move': (_, args) => ({ argv: ['mv', '--', ...args.slice(0, 2).map(pathOf)] }),
  'io.directory::createdirectory': (_, args) => ({ argv: ['mkdir', '--', ...args.map(pathOf)] }),
  'downloadstring downloaddata': (_, args) => ({ argv: ['curl', ...args] }),
  downloadfile: (_, [url = '', file = UNKNOWN]) => ({ argv: ['curl', '-o', pathOf(file), url] }),
  uploadfile: (_, args) => ({ argv: ['curl', '-T', pathOf(args.at(-1) ?? ''), ...args.slice(0, 1)] }),
  'scriptblock::create invokescript': (_, args) => ({ argv: ['iex', ...args], output: '' }),
  'diagnostics.process::start': (_, args) => ({ argv: ['cmd', '/c', args.join(' ')] }),
})

export function operate(left: string[], operator: string, right: string[]): string[] {
  if (operator === '+') return left.length === 1 ? [left[0] + right.join(' ')] : [...left, ...right]
  if (operator === 'join' && left.length * right.join('').length < 1e6) return [left.join(right.join(''))]
  if (operator === 'f' && left.join('').length * right.join('').length < 1e7) {
    return [left.join(' ').replace(/\{(\d+)\}/g, (_, at) => right[Number(at)] ?? '')]
  }
  return unknownFrom([...left, ...right])
}
