// Reads failure from a command's output, for agents that report no exit status and for pipes that hide it.

const FAILURE = [
  /^[ \t]{0,8}(?:--- )?(?:FAIL|FAILED|ERROR|not ok|Traceback \(most recent call last\)|BUILD FAIL(?:ED|URE))(?:[\s:]|$)/m,
  /(?<![\w.])[1-9]\d{0,5} (?:tests? |examples? )?(?:failed|failing|failures?|errors?)\b|^(?:#|ℹ) fail [1-9]/m,
  /^(?:npm (?:ERR!|error)|error(?:\[\w+\])?:|fatal:|panic:|make(?:\[\d+\])?: \*\*\*|[\w.]{0,60}(?:Error|Exception)(?: \[\w+\])?:)/m,
  /: (?:fatal )?error\b|\berror TS\d|: (?:command )?not found$|: No such file or directory|: Permission denied|test result: FAILED/m,
  /\b(?:exit(?:ed with)? (?:code|status)):? [1-9]/i,
]

/** The start and the end of a long output, where tools put their errors and summaries. */
export function ends(output: string): string {
  return output.length > 8000 ? `${output.slice(0, 2000)}\n${output.slice(-6000)}` : output
}

export function showsFailure(output: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes
  const text = ends(output).replace(/\x1b\[[\d;]*m/g, '')
  return FAILURE.some((pattern) => pattern.test(text))
}
