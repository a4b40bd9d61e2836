import type { Table } from './format.ts'
import type { Path } from './types.ts'

export function childOf(parent: unknown, key: string | number): unknown {
  return typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
    ? (parent as Table)[key]
    : undefined
}

export function valueAt(root: unknown, at: Path): unknown {
  return at.reduce(childOf, root)
}

export function setChild(parent: unknown, key: string | number, value: unknown): void {
  if (key !== '__proto__') (parent as Table)[key] = value
  else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true })
}

/** The container at `at`, made if missing, as is each one on the way. */
export function containerAt(root: Table, at: Path, list: boolean): unknown {
  return at.reduce((parent: unknown, key, depth) => {
    const wantsList = depth === at.length - 1 ? list : typeof at[depth + 1] === 'number'
    if (childOf(parent, key) === undefined) setChild(parent, key, wantsList ? [] : {})
    return childOf(parent, key)
  }, root)
}

export function setAt(root: Table, at: Path, value: unknown): void {
  const key = lastKey(at)
  setChild(containerAt(root, at.slice(0, -1), typeof key === 'number'), key, value)
}

export function removeAt(root: Table, at: Path): void {
  const parent = valueAt(root, at.slice(0, -1))
  if (Array.isArray(parent)) parent.splice(lastKey(at) as number, 1)
  else delete (parent as Table)[lastKey(at)]
}

export function lastKey(at: Path): string | number {
  const key = at.at(-1)
  if (key === undefined) throw new Error('An edit cannot replace or remove the root of a file')
  return key
}

export function startsWith(path: Path, prefix: Path): boolean {
  if (prefix.length > path.length) return false
  for (let depth = prefix.length - 1; depth >= 0; depth--) if (path[depth] !== prefix[depth]) return false
  return true
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && startsWith(a, b)
}

export function describePath(at: Path): string {
  return `\`${at.map((key, depth) => (typeof key === 'number' ? `[${key}]` : depth ? `.${key}` : key)).join('')}\``
}
