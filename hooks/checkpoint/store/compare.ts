// What differs between two snapshots.
import { type CheckpointStore, isSame, isWithin, type Name, type SavedChange, type SavedFile } from './format.ts'
import { fields, storeGit } from './git.ts'
import { type Snapshot, usualMode } from './scan.ts'
import { statsOf } from './walk.ts'

/** Git's mode and object id. */
type Stored = [mode: string, id?: string]
type Side = Map<Name, Stored>

const FOLDER = '040000'

function entriesOf(snapshot: Snapshot, side: Side): (name: Name) => SavedFile | undefined {
  const modes = new Map(snapshot.modes)
  const bare = new Set(snapshot.bare)
  return (name) => {
    const [type, id] = side.get(name) ?? (bare.has(name) ? [FOLDER] : [])
    if (!type) return undefined
    if (type === '120000') return { kind: 'link', mode: 0, id }
    const mode = modes.get(name) ?? usualMode(type !== '100644', snapshot.umask)
    return type === FOLDER ? { kind: 'folder', mode } : { kind: 'file', mode, id }
  }
}

function treeSides(store: CheckpointStore, from: string, to: string): [Side, Side] {
  const before: Side = new Map()
  const after: Side = new Map()
  const report = from === to ? [] : fields(storeGit(store, ['diff-tree', '-z', '-r', '-t', '--no-renames', from, to]))
  for (let at = 0; at < report.length; at += 2) {
    const [oldMode = '', newMode = '', oldId, newId] = (report[at] as string).slice(1).split(' ')
    if (Number(oldMode)) before.set(report[at + 1] as Name, [oldMode, oldId])
    if (Number(newMode)) after.set(report[at + 1] as Name, [newMode, newId])
  }
  return [before, after]
}

function withOtherMode(from: Snapshot, to: Snapshot): Set<Name> {
  const one = new Map(from.modes)
  const other = new Map(to.modes)
  return new Set([...one.keys(), ...other.keys()].filter((name) => one.get(name) !== other.get(name)))
}

/** `lost` is what has changed or gone, and was not saved in `from`. */
export function compare(
  store: CheckpointStore,
  from: Snapshot,
  to: Snapshot,
): { changes: SavedChange[]; lost: Name[] } {
  const [old, fresh] = treeSides(store, from.tree, to.tree)
  // Git sees no change in a file of which only the permissions differ.
  const chmodded = new Set([...withOtherMode(from, to)].filter((name) => !old.has(name) && !fresh.has(name)))
  for (const line of chmodded.size > 0 ? fields(storeGit(store, ['ls-tree', '-zr', to.tree])) : []) {
    const name = line.slice(line.indexOf('\t') + 1)
    const [mode = '', , id] = line.split(/[ \t]/, 3)
    if (chmodded.has(name)) for (const side of [old, fresh]) side.set(name, [mode, id])
  }
  const before = entriesOf(from, old)
  const after = entriesOf(to, fresh)
  const unseen = new Set(from.unsaved)
  const stillUnseen = new Set(to.unsaved)
  const changes = [...new Set([...old.keys(), ...fresh.keys(), ...from.bare, ...to.bare])]
    .map((name) => ({ name, before: before(name), after: after(name) }))
    // What was there unsaved must never pass for new: an undo would delete it.
    .filter((change) => !isSame(change.before, change.after) && !isWithin(unseen, change.name))
  const lost = from.unsaved.filter((name) => {
    if (stillUnseen.has(name)) return false
    const stats = statsOf(store, name)
    return !stats || (!stats.isDirectory() && stats.ctimeMs > from.time)
  })
  return { changes, lost }
}
