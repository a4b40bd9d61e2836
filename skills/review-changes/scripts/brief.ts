// The reviewer's instructions. It may have no shell, so everything it needs is in files.

import type { Target } from './target.ts'

const METHOD = `## How to review

Read the whole diff. For each change, open the code around it, its callers and its tests: most defects lie between
what changed and what did not. Read the project's AGENTS.md or contributing guide for its own rules. Change nothing.

Look for wrong results at boundaries, error paths that lose or hide a failure, callers and stored data that no longer
fit, races, leaks, missing authorisation, untrusted input that reaches a query, path or shell, work that grows with
the data, and tests that cannot fail. Ask what the removed lines used to guarantee.

Report a finding only if all of these hold:
- The code under review causes it. For a diff, that excludes defects that were there before.
- You can name the input or state that triggers it, and the harm that follows.
- You looked for the guard that would prevent it, and there is none.
- The author would want to fix it. Taste, and what a formatter or linter reports, do not count.

Report every such finding, once for each cause. If there are none, return none.

| priority | Meaning |
|---|---|
| 0 | Breaks the build, loses data or opens a security hole in ordinary use. Stop and fix. |
| 1 | Wrong in a case that will occur. Fix before merging. |
| 2 | Wrong in a rare case, or with a workaround. |
| 3 | Minor. |

## Your answer

One JSON object and nothing else:

{
  "findings": [
    {
      "title": "<the defect, on one line of at most 80 characters>",
      "body": "<one paragraph: the trigger, the harm, and the direction of a fix>",
      "confidence_score": <0 to 1>,
      "priority": <0, 1, 2 or 3>,
      "code_location": {
        "absolute_file_path": "<a file in the project>",
        "line_range": { "start": <first line>, "end": <last line> }
      }
    }
  ],
  "overall_correctness": <"patch is correct" or "patch is incorrect">,
  "overall_explanation": "<up to three sentences, including anything you could not examine>",
  "overall_confidence_score": <0 to 1>
}

Cite the few lines that show the defect, numbered as in the file after the change. They must exist: for deleted code,
cite the place that it breaks. With a finding of priority 0 or 1, the patch is incorrect.
`

const MOST_FILES = 300

function describe({ title, commit, files }: Target, diffFile: string): string[] {
  return [
    `Review ${title}. The diff is in ${diffFile}.`,
    ...(commit ? ['The files on disk may have changed since that commit. Where they differ, go by the diff.'] : []),
    '',
    ...files.slice(0, MOST_FILES).map((file) => `- ${JSON.stringify(file)}`),
    ...(files.length > MOST_FILES ? [`- and ${files.length - MOST_FILES} more`] : []),
    '',
  ]
}

export function brief(root: string, target: Target | undefined, diffFile: string, instructions: string): string {
  return [
    '# Review brief',
    '',
    `The project is in ${root}.`,
    ...(target ? describe(target, diffFile) : ['There is no diff: the instructions say what to review.', '']),
    ...(instructions ? ['## Instructions', '', instructions, ''] : []),
    METHOD,
  ].join('\n')
}
