import { isAbsolute, join } from 'node:path'
import { homeFolder } from '../kit/paths.ts'

export function cacheRoot(): string {
  const given = process.env.XDG_CACHE_HOME
  return join(given && isAbsolute(given) ? given : join(homeFolder(), '.cache'), 'kit')
}
