// Validates a reviewer's answer, and prints it.

export interface Finding {
  title: string
  body: string
  confidence_score: number
  priority: number
  code_location: { absolute_file_path: string; line_range: { start: number; end: number } }
}

export interface Review {
  findings: Finding[]
  overall_correctness: string
  overall_explanation: string
  overall_confidence_score: number
}

/** How many lines a file under review has. Undefined when there is no such file. */
export type CountLines = (file: string) => number | undefined

type Fields = Record<string, unknown>
type Rule = [holds: boolean, otherwise: string]

const CORRECT = 'patch is correct'
const INCORRECT = 'patch is incorrect'

const fields = (value: unknown): Fields => Object(value)
const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== ''
const isScore = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1
const isLine = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 1
const broken = (rules: Rule[]): string[] => rules.flatMap(([holds, otherwise]) => (holds ? [] : otherwise))

function locationProblems({ absolute_file_path: file, line_range }: Fields, countLines: CountLines): string[] {
  const { start, end } = fields(line_range)
  const lines = isText(file) ? countLines(file) : undefined
  const isRange = isLine(start) && isLine(end) && start <= end
  return broken([
    [
      lines !== undefined,
      `absolute_file_path must be the absolute path of a file in the project, not ${JSON.stringify(file)}`,
    ],
    [isRange, 'line_range must have whole numbers with 1 <= start <= end'],
    [!isRange || lines === undefined || end <= lines, `line_range ends at ${end}, but the file has ${lines} lines`],
  ]).map((problem) => `code_location.${problem}`)
}

function findingProblems(finding: Fields, countLines: CountLines): string[] {
  return [
    ...broken([
      [isText(finding.title), 'title must be text'],
      [isText(finding.body), 'body must be text'],
      [isScore(finding.confidence_score), 'confidence_score must be a number from 0 to 1'],
      [[0, 1, 2, 3].some((level) => level === finding.priority), 'priority must be the number 0, 1, 2 or 3'],
    ]),
    ...locationProblems(fields(finding.code_location), countLines),
  ]
}

function reviewProblems(review: Fields, countLines: CountLines): string[] {
  const findings = Array.isArray(review.findings) ? review.findings.map(fields) : []
  const verdict = review.overall_correctness
  const blocked = findings.some(({ priority }) => priority === 0 || priority === 1)
  return [
    ...broken([
      [Array.isArray(review.findings), 'findings must be a list'],
      [verdict === CORRECT || verdict === INCORRECT, `overall_correctness must be "${CORRECT}" or "${INCORRECT}"`],
      [verdict !== CORRECT || !blocked, `overall_correctness cannot be "${CORRECT}" with a finding of priority 0 or 1`],
      [isText(review.overall_explanation), 'overall_explanation must be text'],
      [isScore(review.overall_confidence_score), 'overall_confidence_score must be a number from 0 to 1'],
    ]),
    ...findings.flatMap((finding, at) =>
      findingProblems(finding, countLines).map((problem) => `findings[${at}].${problem}`),
    ),
  ]
}

/** Accepts the object alone or in one code fence. Prose around it could hold a finding, so that is refused. */
export function readReview(text: string, countLines: CountLines): { review: Review } | { problems: string[] } {
  let value: unknown
  try {
    value = JSON.parse(text.trim().replace(/^```(?:json)?\r?\n([\s\S]*)\n```$/, '$1'))
  } catch (error) {
    return { problems: [`it is not one JSON object: ${(error as Error).message}`] }
  }
  const problems = reviewProblems(fields(value), countLines)
  return problems.length > 0 ? { problems } : { review: value as Review }
}

function showFinding({ title, body, priority, confidence_score, code_location }: Finding): string {
  const { absolute_file_path: file, line_range: range } = code_location
  return [
    `[P${priority}] ${title
      .replace(/^\s*\[P\d\]/, '')
      .replace(/\s+/g, ' ')
      .trim()}`,
    `${file}:${range.start}-${range.end} (confidence ${confidence_score})`,
    ...body.trim().split('\n'),
  ].join('\n  ')
}

export function showReview(review: Review): string {
  const findings = review.findings.toSorted(
    (a, b) => a.priority - b.priority || b.confidence_score - a.confidence_score,
  )
  return [
    `Verdict: ${review.overall_correctness} (confidence ${review.overall_confidence_score})\n${review.overall_explanation.trim()}`,
    ...(findings.length > 0 ? findings.map(showFinding) : ['No findings.']),
  ]
    .join('\n\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
}
