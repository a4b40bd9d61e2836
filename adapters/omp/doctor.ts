import { join } from 'node:path'
import { absolutePath } from '../../kit/paths.ts'
import { type Doctor, ok } from '../doctor.ts'

export const doctor: Doctor = {
  examine: () => [ok('trust', 'It needs no approval to run hooks.')],
  subfolder: () => 'A start from a subfolder loads no extension, so no handler runs. Start it in the project root.',
  userSkills: ({ home, env }) => [
    join(home, '.agents/skills'),
    join(absolutePath('.', env.PI_CODING_AGENT_DIR || join(home, env.PI_CONFIG_DIR || '.omp', 'agent')), 'skills'),
  ],
}
