// The other programs whose sources `kit import` reads.
import { apm } from './apm.ts'
import { type OtherInstaller, serversBelow } from './installer.ts'
import { ruler } from './ruler.ts'
import { rulesync } from './rulesync.ts'

/** Their sources count before the files that they generate for agents. */
export const generators: OtherInstaller[] = [ruler, rulesync, apm]

const ASKING = '.vscode/mcp.json'

/** VS Code's servers may ask the person for values, which a kit cannot. Such a file counts last, and is never removed. */
export const editor: OtherInstaller = {
  id: 'editor',
  configs: [],
  commands: [],
  find: (project) =>
    JSON.stringify(project.data(ASKING)).includes('${input:')
      ? serversBelow(ASKING, 'servers', project).map((found) => ({ ...found, stays: 'VS Code asks for its inputs.' }))
      : [],
}

/** Where agents that kit does not serve keep their setup. */
export const UNSERVED = [
  ...['.aiassistant/rules', '.aider.conf.yml', '.amazonq', '.continue', '.idx/airules.md', '.qoder'],
  ...['.roo', '.roomodes', '.roorules', '.tabnine', '.trae'],
]
