// For agents that refuse a whole config file, or do not start, when one value in it has the wrong type.
import { isRecord } from '../../system/values.ts'
import { valuesAt } from './keys.ts'

export interface Shape {
  /** Completes "… must be". */
  wanted: string
  fits(value: unknown): boolean
}

/** By the keys that lead to a value, joined with dots. `*` stands for every key. */
export type Shapes = Record<string, Shape>

export const shape = (wanted: string, fits: Shape['fits']): Shape => ({ wanted, fits })
export const TEXT = shape('a string', (value) => typeof value === 'string')
export const FLAG = shape('true or false', (value) => typeof value === 'boolean')
export const NUMBER = shape('a number', (value) => typeof value === 'number')
export const LIST = shape('a list', Array.isArray)
export const TEXTS = shape('a list of strings', (value) => Array.isArray(value) && value.every(TEXT.fits))
export const MAP = shape('a map of names to values', isRecord)
export const oneOf = (...words: string[]): Shape =>
  shape(`one of ${words.join(', ')}`, (value) => words.includes(value as string))
/** For a key whose other form is a map, which is not looked into. */
export const orMap = ({ wanted, fits }: Shape): Shape => shape(wanted, (value) => fits(value) || isRecord(value))

/** Why an agent refuses a file, and where: at a value, or on a line. */
export interface Mistake {
  /** It names the key and never the value, which may be a secret. */
  why: string
  at?: (string | number)[]
  line?: number
}

export function firstMistake(values: unknown, shapes: Shapes): Mistake | undefined {
  for (const [path, { wanted, fits }] of Object.entries(shapes)) {
    const [at] = valuesAt(values, path, '*').find(([, value]) => !fits(value)) ?? []
    if (at) return { at, why: `"${at.join('.')}" must be ${wanted}` }
  }
  return undefined
}

export const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0
