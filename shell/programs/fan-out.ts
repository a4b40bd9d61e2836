// Programs that run a command for each item of a list.

import { lines } from '../builtins.ts'
import type { Programs } from '../program.ts'
import { UNKNOWN } from '../unknown.ts'

const MAX_ITEMS = 64

export const FAN_OUT: Programs = {
  xargs: {
    valued: '-a -d -E -I -J -L -n -P -s -i? -l? -e? --arg-file --delimiter --max-args --max-procs --max-chars',
    leading: true,
    effects: ({ args, stdin }) => {
      const reads = args.values('-a', '--arg-file')
      const input = reads.length ? UNKNOWN : stdin
      const command = args.operands.length ? args.operands : ['echo']
      if (args.has('-I', '-J', '-i', '--replace')) {
        const slot = args.value('-I', '-J', '-i', '--replace') || '{}'
        return {
          reads,
          launches: few(lines(input)).map((item) => ({ argv: fill(command, slot, item), stdin: UNKNOWN })),
        }
      }
      const items = args.has('-0', '--null', '-d') ? lines(input) : (input.match(/[^\s\0]+/g) ?? [])
      return { reads, launches: [{ argv: [...command, ...items], stdin: UNKNOWN }] }
    },
  },
  parallel: {
    valued:
      '-j -n -N -L -P -a -I -S -C -d --jobs --max-args --max-procs --arg-file --colsep --delimiter --delay --halt --joblog --results --retries --timeout --tmpdir --workdir --env --tagstring',
    leading: true,
    effects: ({ args, stdin }) => {
      const { operands } = args
      const end = operands.findIndex((word) => word.startsWith(':::'))
      const line = (end < 0 ? operands : operands.slice(0, end)).join(' ')
      const given = end < 0 ? lines(stdin) : listed(operands.slice(end))
      const items = args.has('-a', '--arg-file') ? [UNKNOWN] : given
      const slot = args.value('-I') || '{}'
      // With several lists, each item is tried in each place. Parts of an item, such as `{.}`, are not worked out.
      const filled = line.replace(/\{\d+\}/g, slot).replace(/\{\d*[./#%]+\}/g, UNKNOWN)
      const template = filled !== line || line.includes(slot) ? filled : `${line} ${slot}`
      return { launches: few(items).map((item) => ({ script: fill([template], slot, item).join(), stdin: UNKNOWN })) }
    },
  },
}

/** The items after `:::`. Those after `::::` are in files. */
function listed(words: string[]): string[] {
  let inFiles = false
  return words.flatMap((word) => {
    if (!word.startsWith(':::')) return inFiles ? UNKNOWN : word
    inFiles = word.startsWith('::::')
    return []
  })
}

export function few(items: string[]): string[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), UNKNOWN] : items
}

/** Puts `item` wherever `slot` is. An item that is repeated past all reason counts as unknown. */
export function fill(words: string[], slot: string, item: string): string[] {
  return words.map((word) => {
    const pieces = word.split(slot)
    return pieces.join(pieces.length * item.length > 100_000 ? UNKNOWN : item)
  })
}
