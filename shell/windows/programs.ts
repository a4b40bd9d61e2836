// Programs as PowerShell and cmd start them, and those that come with Windows.
import { byName } from '../arguments.ts'
import { programName } from '../locate.ts'
import { pathOf } from './places.ts'
import { flag, searchIn, type WindowsStep } from './step.ts'

/** Arguments in the style `/s /q name`. */
export class SlashArguments {
  readonly paths: string[] = []
  private readonly given: string[] = []

  constructor(readonly words: string[]) {
    for (const word of words) {
      if (!/^(\/(-?[a-z?]|[a-z]+:[^/]*|mir|move?|purge|a-?[dhrs]|n[fdj][lhs]|np|x[dfoj]|mt))+$/i.test(word))
        this.paths.push(pathOf(word))
      else for (const name of word.toLowerCase().split('/')) this.given.push(name.replace(/:.*/s, ''))
    }
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.given.includes(name))
  }
}

const windowsProgram = byName<(args: SlashArguments) => WindowsStep>({
  findstr: (args) => {
    const patterns = args.has('c', 'g')
      ? [args.words.find((word) => /^\/c:/i.test(word))?.slice(3) ?? '']
      : args.paths.splice(0, 1)
    const files = args.has('s') ? args.paths.flatMap((path) => searchIn('.', [path], true)) : args.paths
    return { argv: ['grep', ...flag('-l', args.has('m')), '--', ...patterns, ...files] }
  },
  xcopy: (args) => ({ argv: ['cp', ...flag('-r', args.has('s', 'e')), '--', ...args.paths] }),
  robocopy: (args) => {
    const [source, target] = args.paths
    if (!target || args.has('l')) return {}
    return { argv: ['rsync', '-r', ...flag('--delete', args.has('mir', 'purge')), '--', `${source}/`, target] }
  },
  wsl: ({ words }) => {
    const valued = /^(-d|-u|--distribution|--user|--cd)$/
    const at = words.findIndex((word, i) => word[0] !== '-' && !valued.test(words[i - 1] ?? ''))
    const options = words.slice(0, at).filter((word) => word[0] === '-' && !valued.test(word))
    if (at < 0 || options.some((word) => !/^(-e|--exec|--)$/.test(word))) return {}
    const command = words.slice(at)
    return { argv: command.length > 1 ? command : ['sh', '-c', ...command] }
  },
})

/** Whether a word is a path with backslashes, and no code, pattern or sentence. */
function isPath(word: string): boolean {
  return (
    /^~[\\/]|^~$/.test(word) ||
    (word.includes('\\') &&
      !/["'|^$+{}[\];\n]|\\\.[a-z]*\\[a-z]\b/.test(word) &&
      (!/[ (]/.test(word) || /^([a-z]:|\.{0,2})[\\/]/i.test(word)))
  )
}

/** How to list a program. Windows finds it whatever its letter case. */
export function programStep([word = '', ...words]: string[]): { written: string[]; step: WindowsStep } {
  const path = pathOf(word)
  const name = programName(path).toLowerCase()
  const takesCode = /^(cmd|pwsh|powershell|(ba)?sh|wsl|ssh)$/.test(name)
  const args = takesCode ? words : words.map((each) => (isPath(each) ? pathOf(each) : each))
  const folder = path.slice(0, path.lastIndexOf('/') + 1)
  const isCmdlet = /^[A-Z][a-z]+\w*-[A-Z]\w+$/.test(path)
  const written = [isCmdlet || /\.(ps1|bat)$/.test(name) ? path : folder + name, ...args]
  return { written, step: windowsProgram(name)?.(new SlashArguments(words)) ?? {} }
}
