import { dirname, join } from 'node:path'
import ignore from 'ignore'
import { absolutePath, relativePath } from '../../kit/paths.ts'
import { type Doctor, type Finding, type Machine, ok, problem } from '../doctor.ts'
import { PLUGIN } from './index.ts'

/** A pattern that matches only a folder above the file is harmless. */
function excluded({ project, gitRoot, mainCheckout, text }: Machine): Finding[] {
  if (!gitRoot) return []
  const file = join(mainCheckout ?? gitRoot, '.git/info/exclude')
  const plugin = relativePath(gitRoot, join(project, PLUGIN))
  const patterns = ignore().add(text(file) ?? '')
  if (!patterns.ignores(plugin) || patterns.ignores(`${dirname(plugin)}/`)) return []
  return [problem('settings', `${file} matches ${PLUGIN}, and it skips an ignored extension.`, 'Remove that pattern.')]
}

export const doctor: Doctor = {
  examine: (machine) => [ok('trust', 'It needs no approval to run hooks.'), ...excluded(machine)],
  subfolder: () => 'A start from a subfolder loads no extension, so no handler runs. Start it in the project root.',
  userSkills: ({ home, env }) => [
    join(home, '.agents/skills'),
    join(absolutePath('.', env.PI_CODING_AGENT_DIR || join(home, env.PI_CONFIG_DIR || '.omp', 'agent')), 'skills'),
  ],
}
