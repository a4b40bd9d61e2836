import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished } from 'vitest'
import { project, repository, scratch, skill } from '../support.ts'

export const guard = (word) =>
  `export default ({ tool }) => (tool.command?.includes('${word}') ? { deny: 'No ${word}.' } : undefined)\n`

export const teamKit = (more = '') => ({
  'kit.yaml': `name: acme\nhooks:\n  guard: { on: PreToolUse, tools: [shell], blocks: true }\n${more}`,
  'hooks/guard.ts': guard('prod'),
  'AGENTS.md': 'Acme rule one.\n',
  'skills/ship/SKILL.md': skill('ship'),
  'skills/ship/scripts/run.sh': '#!/bin/sh\necho one\n',
})

/** A repository that holds `files` at the tag v1. `release` moves the tag. */
export function published(files, name = 'kit') {
  const repo = project(files, { name })
  const release = (changes = {}) => {
    repo.write(changes)
    repo.commit()
    repo.git('tag', '-fam', 'release', 'v1')
    return repo.git('rev-parse', 'HEAD').trim()
  }
  const url = `git+file://${repo.dir}`
  return { ...repo, url, spec: `${url}#v1`, first: release(), release }
}

/** Makes git take `github:acme/<name>` from a local repository. */
export function asGithub(user, repo, name) {
  user.git('config', '--global', `url.file://${repo.dir}.insteadOf`, `https://github.com/acme/${name}.git`)
}

/** Entries are `[path, content, type, link]`, in the tar format's terms. */
export function tarball(entries) {
  const blocks = entries.flatMap(([path, content = '', type = '0', link = '']) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(content)]
    const mode = `${content}`.startsWith('#!') ? '0000755' : '0000644'
    const fields = {
      0: path,
      100: mode,
      124: body.length.toString(8).padStart(11, '0'),
      148: ' '.repeat(8),
      156: type,
      157: link,
      257: 'ustar\x0000',
    }
    for (const [at, text] of Object.entries(fields)) header.write(text, Number(at))
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    )
    return [header, body, Buffer.alloc(-body.length & 511)]
  })
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]))
}

export const packed = (files) => tarball(Object.entries(files).map(([path, content]) => [`package/${path}`, content]))

export async function served() {
  const folder = scratch()
  const child = spawn(process.execPath, [join(repository, 'test/sources/server.cjs'), folder])
  onTestFinished(() => void child.kill())
  const [port] = await once(child.stdout, 'data')
  return { folder, host: `127.0.0.1:${Number(port)}` }
}

/** Runs kit, and expects a refusal that leaves the project as it was. Returns the message. */
export function refused(user, ...args) {
  const before = user.snapshot()
  const { status, output } = user.kit(...args)
  expect(status, output).toBe(2)
  expect(user.snapshot()).toEqual(before)
  return output
}

/** The files that git would carry. */
export const committed = (user) =>
  Object.fromEntries(Object.entries(user.snapshot()).filter(([path]) => !/^\.git\/|settings\.local\.json/.test(path)))

export const editLock = (user, change) =>
  user.edit('.kit/lock.json', (text) => {
    const lock = JSON.parse(text)
    change(lock)
    return JSON.stringify(lock, null, 2)
  })
