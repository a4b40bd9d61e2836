// What makes Cursor discard all of hooks.json, as the hook executor of its SDK does.
import { itemsOf, type Payload, recordOf } from '../../../system/values.ts'
import { type CommandHookForm, commandHooks } from '../../families/commands.ts'
import type { Family } from '../../families/family.ts'
import { FLAG, firstMistake, isPositive, type Mistake, type Shapes, shape, TEXT } from '../../formats/shapes.ts'

const KNOWN_EVENTS = `sessionStart sessionEnd beforeSubmitPrompt preToolUse postToolUse postToolUseFailure subagentStart
  subagentStop beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
  preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen`.split(/\s+/)

const HOOK: Shapes = {
  matcher: TEXT,
  timeout: shape('a number above 0', isPositive),
  loop_limit: shape('a number above 0, or null', (value) => value === null || isPositive(value)),
  failClosed: FLAG,
}

/** It strips comments from strings too. One that ends in the string where it starts, as in our command, does no harm. */
const STARTS_COMMENT = /\/\/|\/\*(?!.*\*\/)/

function commentInString(text: string): Mistake | undefined {
  const lastEnd = text.lastIndexOf('*/')
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"|\/\/.*/g)) {
    const [start] = (token.startsWith('"') && STARTS_COMMENT.exec(token)) || []
    if (start === '//' || (start && index < lastEnd)) {
      const why = `it takes ${start} for a comment, also in a string such as a URL (write ${start === '//' ? '\\/\\/' : '/\\u002a'})`
      return { why, line: text.slice(0, index).split('\n').length }
    }
  }
  return undefined
}

function mistakeInHook(hook: Payload): string | undefined {
  const text = hook.type === 'prompt' ? 'prompt' : 'command'
  return typeof hook[text] === 'string' ? firstMistake(hook, HOOK)?.why : `a hook has no "${text}"`
}

export function mistakeInHooks({ hooks }: Payload, text: string): Mistake | undefined {
  const mistakes = Object.entries(recordOf(hooks)).flatMap(([event, list]): Mistake[] => {
    if (!KNOWN_EVENTS.includes(event)) return [{ why: `it has the unknown event "${event}"`, at: ['hooks', event] }]
    return itemsOf(list).flatMap((hook, index) => {
      const why = mistakeInHook(recordOf(hook))
      return why ? { why, at: ['hooks', event, index] } : []
    })
  })
  return commentInString(text) ?? mistakes[0]
}

/** A `run:` handler that would cost the file its other hooks stays with the run time. */
export const cursorHooks: Family<CommandHookForm> = (form, self) => {
  const protocol = commandHooks(form, self)
  return {
    ...protocol,
    registerOwn: (hook, layout) =>
      /\/[/*]/.test(JSON.stringify([hook.run, hook.native?.[self.id]]))
        ? undefined
        : protocol.registerOwn?.(hook, layout),
  }
}
