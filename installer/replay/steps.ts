// The steps of a conversation and of its subagents, in the order of their times.
import type { TranscriptStep } from '../../adapters/transcript.ts'
import { type FoundTranscript, type PastConversation, timeOf } from './conversations.ts'
import { linesOf } from './lines.ts'

export interface TimedStep {
  step: TranscriptStep
  transcript: FoundTranscript
  time: number
}

type Skipped = (file: string, line: number) => void

/** A record with no time of its own has that of the one before. */
function* timedSteps(transcript: FoundTranscript, skipped: Skipped): Generator<TimedStep, undefined> {
  const { reader, file } = transcript
  const lines = linesOf(file, (number) => skipped(file, number))
  let time = transcript.start
  for (const step of reader.steps(lines, transcript)) {
    time = timeOf(step.line) || time
    yield { step, transcript, time }
  }
}

/** A subagent's file is open only from its start to its end. */
export function* stepsOf(conversation: PastConversation, skipped: Skipped): Generator<TimedStep> {
  const queues = conversation.map((transcript, index) => ({
    steps: timedSteps(transcript, skipped),
    next: undefined as TimedStep | undefined,
    time: index === 0 ? Number.NEGATIVE_INFINITY : transcript.start,
  }))
  while (queues.length > 0) {
    const queue = queues.reduce((first, other) => (other.time < first.time ? other : first))
    if (queue.next) yield queue.next
    queue.next = queue.steps.next().value
    if (queue.next) queue.time = queue.next.time
    else queues.splice(queues.indexOf(queue), 1)
  }
}
