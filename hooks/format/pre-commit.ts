// Reads one hook of a .pre-commit-config.yaml. A handler has no YAML library, and these files are very regular.

import { relativePath } from 'behavior-kit'
import { readText } from '../lib/folders.ts'

/** The text of the key that stands at `indent`, with the deeper lines and list items below it. */
function field(yaml: string, indent: number, key: string): string | undefined {
  return new RegExp(`^ {${indent}}${key}:(.*(?:\\n {${indent}}[ -].*)*)`, 'm').exec(yaml)?.[1]?.trim()
}

function unquoted(text: string): string {
  const [, mark, inner = text] = /^(["'])(.*)\1$/s.exec(text) ?? []
  return mark === '"' ? inner.replaceAll('\\\\', '\\') : inner
}

function listOf(text: string): string[] {
  const items = text.startsWith('[')
    ? text.slice(1, -1).match(/"[^"]*"|'[^']*'|[^\s,][^,]*/g)
    : text.match(/(?<=^ *- ).*/gm)
  return items?.map((item) => unquoted(item.trim())) ?? []
}

/** Throws for a Python pattern that JavaScript cannot read. */
function patternOf(text: string): RegExp {
  const pattern = unquoted(text.replace(/^[|>][+-]?\s+/, ''))
  return new RegExp(pattern.startsWith('(?x)') ? pattern.slice(4).replace(/\s/g, '') : pattern)
}

function selects(yaml: string, indent: number, path: string): boolean {
  const files = field(yaml, indent, 'files')
  const exclude = field(yaml, indent, 'exclude')
  try {
    return (!files || patternOf(files).test(path)) && !(exclude && patternOf(exclude).test(path))
  } catch {
    return false
  }
}

export function preCommitHook(
  dir: string,
  id: string,
  file: string,
): { args: string[]; reachesFile: boolean } | undefined {
  const lines = (readText(dir, '.pre-commit-config.yaml') ?? '').split(/[\r\n]/)
  const yaml = lines
    .map((line) => line.replace(/^\ufeff|(?:^|\s)#.*/gs, '').trimEnd())
    .filter(Boolean)
    .join('\n')
  // Each list item that starts with a key and is not a repository, with its dash blanked out.
  const hooks = [...yaml.matchAll(/^( *)- +(?=\w+:)(?!repo:|rev:|hooks:).*(?:\n\1 .*)*/gm)].map(([item]) =>
    item.replace('-', ' '),
  )
  const hook = hooks.find((item) => unquoted(field(item, item.search(/\S/), 'id') ?? '') === id)
  if (!hook) return undefined
  const indent = hook.search(/\S/)
  const path = relativePath(dir, file)
  return {
    args: listOf(field(hook, indent, 'args') ?? ''),
    reachesFile: selects(yaml, 0, path) && selects(hook, indent, path),
  }
}
