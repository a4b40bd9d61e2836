// Reads failure from a command's output, for agents that report no exit status and for pipes that hide it.

import { includesAny } from './text.ts'

/** The start and the end of a long output, where tools put their errors and summaries. */
export function ends(output: string): string {
  return output.length > 8000 ? `${output.slice(0, 2000)}\n${output.slice(-6000)}` : output
}

export function showsFailure(output: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes
  const text = output.includes('\x1b') ? ends(output).replace(/\x1b\[[\d;]*m/g, '') : ends(output)
  const has = (...hints: string[]): boolean => includesAny(text, hints)
  return (
    (has('FAIL', 'ERROR', 'not ok', 'Traceback') &&
      /^[ \t]{0,8}(?:--- )?(?:FAIL|FAILED|ERROR|not ok|Traceback \(most recent call last\)|BUILD FAIL(?:ED|URE))(?:[\s:]|$)/m.test(
        text,
      )) ||
    (has(' fail', ' error') &&
      /(?<![\w.])[1-9]\d{0,5} (?:tests? |examples? )?(?:failed|failing|failures?|errors?)\b|^(?:#|ℹ) fail [1-9]/m.test(
        text,
      )) ||
    (has('rror', 'ERR!', 'fatal:', 'panic:', '***', 'Exception') &&
      /^(?:npm (?:ERR!|error)|error(?:\[\w+\])?:|fatal:|panic:|make(?:\[\d+\])?: \*\*\*|[\w.]{0,60}(?:Error|Exception)(?: \[\w+\])?:)/m.test(
        text,
      )) ||
    (has('error', 'not found', 'No such', 'denied', 'FAILED') &&
      /: (?:fatal )?error\b|\berror TS\d|: (?:command )?not found$|: No such file or directory|: Permission denied|test result: FAILED/m.test(
        text,
      )) ||
    (has('xit', 'XIT') && /\b(?:exit(?:ed with)? (?:code|status)):? [1-9]/i.test(text))
  )
}
