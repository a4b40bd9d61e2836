import { xdgFolder } from '../kit/paths.ts'

export const cacheRoot = (): string => xdgFolder(process.env.XDG_CACHE_HOME, '.cache')
