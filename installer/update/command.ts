import { describeProblem, Refusal } from '../../kit/errors.ts'
import type { Source } from '../../kit/model.ts'
import { suggest } from '../../kit/nearest.ts'
import { exclusively } from '../apply/index.ts'
import type { ApplyOptions } from '../apply/plan.ts'
import { overruns } from '../audit/budgets.ts'
import { contentHash } from '../cli/package.ts'
import { count, print, printJson } from '../cli/terminal.ts'
import { applyInstall, planInstall } from '../pipeline.ts'
import { Disk } from '../project/disk.ts'
import { type Lockfile, requireLockfile } from '../project/lockfile.ts'
import { otherKit } from '../project/other-kit.ts'
import { findProject } from '../project/root.ts'
import { refusePartialCheckout } from '../project/sparse.ts'
import { outcomeJson } from '../report/outcome.ts'
import { type InstallOutcome, summary } from '../report/summary.ts'
import { openSources, projectSource, specFor } from '../sources/index.ts'
import type { InstallRequest } from '../sources/load.ts'
import { inScopeWords } from '../user/wording.ts'
import { changedEndings } from './line-endings.ts'
import { isEmpty, MARKDOWN, report, TEXT } from './report.ts'
import { type Review, review } from './review.ts'

interface Options extends ApplyOptions {
  C?: string
  format?: string
}

/** With no source named, no pin is kept. */
function whatMoves(project: string, last: Lockfile, named: string[]): Pick<InstallRequest, 'pins' | 'movesKit'> {
  if (named.length === 0) return { pins: {}, movesKit: true }
  const sources = openSources(project, { pins: {} })
  // The folders of one repository move together, or a kit that two of them extend would load twice.
  const identify = (spec: string, parent: Source): string => sources.identify(spec, parent).split('//')[0] ?? ''
  const root = projectSource(project)
  // The lockfile has paths from the project, not from its `.kit/`.
  const identityOf = (label: string): string => identify(label, { ...root, dir: project })
  const known = [
    'default',
    ...Object.keys(last.sources),
    ...last.resolved.layers.filter((label) => label.startsWith('.')),
  ]
  const inUse = new Set([
    ...known.map(identityOf),
    ...Object.keys(last.inputs).map((input) => identityOf(`./${input}/..`)),
  ])
  const moving = named.map((argument) => {
    const spec = specFor(argument, project)
    const identity = identify(spec, root)
    if (inUse.has(identity)) return identity
    throw new Refusal({
      message: `the lockfile pins no source "${spec}".`,
      next: suggest(spec, ['default', ...Object.keys(last.sources)]),
    })
  })
  const movesKit = moving.includes('default')
  if (!movesKit && last.kit.hash !== contentHash) throw new Refusal(otherKit(last, 'update <source>'))
  const kept = Object.entries(last.sources).filter(([label]) => !moving.includes(identityOf(label)))
  return { pins: Object.fromEntries(kept), movesKit }
}

function markdown(found: Review, { changes, budgets, warnings }: InstallOutcome): string {
  if (changes.length === 0) return 'Everything is up to date.'
  const notes = [...overruns(budgets), ...warnings.map(describeProblem)].slice(0, MARKDOWN.most)
  const lines = notes.map((note) => MARKDOWN.bullet + MARKDOWN.code(note.replace(/\s+/g, ' ')))
  return [
    report(found, MARKDOWN),
    ...(lines.length > 0 ? [[MARKDOWN.heading('Warnings'), ...lines].join('\n')] : []),
  ].join('\n\n')
}

function text(found: Review, outcome: InstallOutcome): string {
  const { changes, dryRun } = outcome
  if (changes.length === 0) return 'Everything is up to date: nothing was written.'
  const ending = dryRun
    ? `Out of date: \`kit update\` would change ${count(changes.length, 'file')}. Nothing was written.`
    : summary(outcome)
  return isEmpty(found) ? ending : `${report(found, TEXT)}\n\n${ending}`
}

async function update(disk: Disk, named: string[], options: Options): Promise<void> {
  const last = requireLockfile(disk)
  const planned = await planInstall(disk, last, { ...whatMoves(disk.root, last, named), typed: named })
  refusePartialCheckout(disk, planned.lockfile)
  planned.plan.changes.push(...changedEndings(disk, planned))
  const found = review(disk, last, planned)
  // The review stands in for a dry run's diff, and nothing may come between a pull request's lines.
  const silent = options.json || options.dryRun || options.format === 'markdown'
  const outcome = await applyInstall(disk, planned, last, { ...options, json: silent })
  if (options.json) printJson({ ...outcomeJson(outcome), upToDate: outcome.changes.length === 0, review: found })
  else print(inScopeWords(options.format === 'markdown' ? markdown(found, outcome) : text(found, outcome)))
}

export async function run(named: string[], options: Options): Promise<number> {
  const project = findProject(options.C)
  await (options.dryRun
    ? update(new Disk(project), named, options)
    : exclusively(project, (leftovers) => update(new Disk(project, leftovers), named, options)))
  return 0
}
