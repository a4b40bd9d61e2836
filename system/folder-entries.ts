import { type Dirent, readdirSync } from 'node:fs'
import { attempt } from './attempt.ts'

/** None if `folder` is missing, or may not be read. */
export const entriesIn = (folder: string): Dirent[] => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []

/** The names of the folders right inside `folder`. Links are not followed. */
export const subfolderNames = (folder: string): string[] =>
  entriesIn(folder).flatMap((entry) => (entry.isDirectory() ? entry.name : []))
