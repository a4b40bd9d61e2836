import { LIMITS } from '../../kit/limits.ts'
import type { ProjectFiles } from '../adapter.ts'

export function isBelowGitRoot(project: ProjectFiles): boolean {
  const upwards = Array.from({ length: LIMITS.nesting }, (_, depth) => '../'.repeat(depth))
  return !!upwards.find((way) => project.exists(`${way}.git`))
}
