// Warns of another tool that writes the same files as an install.
import type { ProjectFiles } from '../../adapters/adapter.ts'
import { generators } from '../../adapters/installers/index.ts'
import type { Problem } from '../../kit/errors.ts'

export function eraserWarnings(project: ProjectFiles): Problem[] {
  return generators.flatMap(({ signs = [], commands: [command] }) => {
    const file = signs.find(project.exists)
    const message = `\`${command}\` rewrites the agents' files, and erases kit's entries in them.`
    return file
      ? { file, message, next: 'Stop running it. `kit import --move` makes its sources part of the kit.' }
      : []
  })
}
