import { type SpawnSyncReturns, spawnSync } from 'node:child_process'

export function runGit(cwd: string, args: string[]): SpawnSyncReturns<string> {
  const result = spawnSync('git', ['--no-optional-locks', '-c', 'core.quotePath=false', ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 256 << 20,
  })
  if (result.error) throw new Error(`git ${args[0]} could not run: ${result.error.message}`)
  return result
}

export function tryGit(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = runGit(cwd, args)
  return status === 0 ? stdout : undefined
}

export function git(cwd: string, args: string[]): string {
  const { status, stdout, stderr } = runGit(cwd, args)
  if (status !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim()}`)
  return stdout
}

export function repositoryRoot(cwd: string): string {
  return git(cwd, ['rev-parse', '--show-toplevel']).replace(/\r?\n$/, '')
}

export function findCommit(cwd: string, name: string): string | undefined {
  return tryGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`])?.trim()
}

export function commitOf(cwd: string, name: string): string {
  const sha = findCommit(cwd, name)
  if (sha) return sha
  throw new Error(`${JSON.stringify(name)} is not a branch or commit here. Check the name, or fetch it first.`)
}
