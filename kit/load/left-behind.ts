import type { Source } from '../model.ts'
import { findSecret, secretFileKind } from '../secrets.ts'
import { isData } from '../text.ts'

export interface WhyLeftBehind {
  why: string
  next: string
}

export const IGNORED: WhyLeftBehind = { why: 'git ignores it', next: 'If it is meant to be shared, add it to git.' }

export const SUBMODULE: WhyLeftBehind = {
  why: 'it is a git submodule whose files are not there',
  next: 'Name its repository as a source, or put its files into the kit.',
}

const LFS_POINTER: WhyLeftBehind = {
  why: 'it is a Git LFS pointer, and not the file',
  next: 'Run `git lfs pull` in a kit on this machine. A fetched kit has to keep the file in plain git.',
}

const secret = (why: string): WhyLeftBehind => ({
  why,
  next: 'Keep secrets outside the kit, and read them from a variable.',
})

/** Files of keys and credentials are small. */
const SECRET_BYTES = 1 << 16

export function reasonInName(path: string): WhyLeftBehind | undefined {
  // A .pem or .key file may be a certificate, which only its content tells.
  const isSecret = isData(path) && !/\.(pem|key)$/i.test(path) && secretFileKind(path)
  return isSecret ? secret('it is a file for secrets') : undefined
}

/** A script that its owners have published is taken as it is: a key in it is likely a sample. */
export function reasonInContent(path: string, bytes: Buffer, { origin }: Source): WhyLeftBehind | undefined {
  if (bytes.length < 1024 && /^version https:\/\/git-lfs\.\S+\r?\noid /.test(bytes.toString('latin1')))
    return LFS_POINTER
  if (bytes.length > SECRET_BYTES || (origin === 'remote' ? !isData(path) : /\.md$/i.test(path))) return undefined
  const text = bytes.toString('latin1')
  const kind =
    findSecret(text) ??
    (path.endsWith('.npmrc') && secretFileKind(path, { text: () => text }) ? 'npm login' : undefined)
  return kind ? secret(`it holds a live-looking ${kind}`) : undefined
}
