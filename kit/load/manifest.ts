import type { ErrorObject } from 'ajv'
import validate from '#validator'
import { Refusal } from '../errors.ts'
import { suggest } from '../nearest.ts'
import type { Manifest } from '../schema.ts'
import { mergeConflict } from './folder.ts'
import type { FileAndLine, Problems } from './problems.ts'
import { readYaml } from './yaml.ts'

export interface ReadManifest {
  /** Without the parts that are invalid. */
  manifest: Manifest
  place(...at: (string | number)[]): FileAndLine
  /** Whether something at or below this path was invalid. Further complaints about it would be noise. */
  hasProblem(...at: string[]): boolean
}

const TYPE_NAMES: Record<string, string> = {
  object: 'a map of keys',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
}

type Tree = Record<string, unknown>
const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null

/** A key with nothing after it, as when its lines are commented out, counts as absent. */
function dropEmptyKeys(tree: Tree, depth = 0): void {
  for (const [key, value] of Object.entries(tree)) {
    if (value === null && depth === 1) tree[key] = {}
    else if (value === null) delete tree[key]
    else if (isTree(value) && !Array.isArray(value) && depth < 2) dropEmptyKeys(value, depth + 1)
  }
}

/** Of the errors from the branches of an `anyOf`, only those of the branch with the right type say anything. */
function telling(errors: ErrorObject[]): ErrorObject[] {
  const real = errors.filter(({ keyword }) => keyword !== 'anyOf')
  const explained = new Set<string>()
  for (const { instancePath, keyword } of real) {
    if (keyword !== 'type' && keyword !== 'enum') explained.add(instancePath)
    for (let end = instancePath.lastIndexOf('/'); end > 0; end = instancePath.lastIndexOf('/', end - 1)) {
      explained.add(instancePath.slice(0, end))
    }
  }
  const best = new Map<string, ErrorObject>()
  for (const error of real) {
    const { instancePath, keyword, params } = error
    if ((keyword === 'type' || keyword === 'enum') && explained.has(instancePath)) continue
    const key = `${instancePath} ${params.additionalProperty}`
    if (!best.has(key) || keyword === 'enum') best.set(key, error)
  }
  return [...best.values()]
}

function explain({ keyword, params, data, parentSchema, message }: ErrorObject, name: string): [string, string] {
  if (keyword === 'additionalProperties') {
    return [`unknown key "${name}".`, suggest(name, Object.keys(parentSchema?.properties))]
  }
  if (keyword === 'enum') {
    const value = isTree(data) ? 'this' : `"${data}"`
    return [`${value} is not a valid value for "${name}".`, suggest(`${data}`, params.allowedValues)]
  }
  if (keyword === 'type') {
    const types = [params.type].flat().map((type: string) => TYPE_NAMES[type])
    return [`"${name}" must be ${types.join(' or ')}.`, 'Change the value.']
  }
  return [`"${name}" ${keyword === 'pattern' ? `must be ${parentSchema?.description}` : message}.`, 'Change the value.']
}

export function readManifest(file: string, text: string, problems: Problems): ReadManifest {
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<< '))
  if (conflict >= 0) throw mergeConflict(file, conflict + 1)
  const { value, lineOf } = readYaml(file, text, ([part, , key]) => part === 'mcp' && key !== 'native')
  const tree = value ?? {}
  if (!isTree(tree) || Array.isArray(tree)) {
    throw new Refusal({
      file,
      line: 1,
      message: 'this must be a map of keys.',
      next: 'Start with `extends: [default]`.',
    })
  }
  dropEmptyKeys(tree)

  const place = (...at: (string | number)[]): FileAndLine => ({ file, line: lineOf(at) })
  const refusedPaths = (validate(tree) ? [] : telling(validate.errors ?? [])).map((error) => {
    const at = error.instancePath.split('/').slice(1)
    const path = at.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    if (error.keyword === 'additionalProperties') path.push(error.params.additionalProperty)
    problems.refuse(place(...path), ...explain(error, path.findLast((step) => !/^\d+$/.test(step)) ?? ''))
    return path
  })
  // Deleting leaves a hole in a list, so the other items keep their indexes and with them their lines.
  for (const path of refusedPaths) {
    const parent = path.slice(0, -1).reduce<unknown>((node, step) => (isTree(node) ? node[step] : undefined), tree)
    if (isTree(parent)) delete parent[path.at(-1) ?? '']
  }
  const hasProblem = (...at: string[]): boolean =>
    refusedPaths.some((path) => at.every((step, index) => path[index] === step))
  return { manifest: tree as Manifest, place, hasProblem }
}
