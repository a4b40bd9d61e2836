import type { Turn } from '../../../adapters/driver.ts'
import { events, type Wire } from './wire.ts'

interface Item {
  type: string
  name?: string
  tools?: Item[]
}

/** A namespace counts as a tool, and so does each tool in it. */
function namesOf(tools: Item[] = []): string[] {
  return tools.flatMap((tool) => [tool.name ?? tool.type, ...namesOf(tool.tools)])
}

function itemOf(turn: Turn, id: string): object {
  const item = { id: `item_${id}`, status: 'completed' }
  if ('text' in turn) {
    const content = [{ type: 'output_text', text: turn.text, annotations: [] }]
    return { ...item, type: 'message', role: 'assistant', content }
  }
  const call = { ...item, call_id: id, name: turn.tool, namespace: turn.namespace }
  return typeof turn.input === 'string'
    ? { ...call, type: 'custom_tool_call', input: turn.input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(turn.input) }
}

/** OpenAI's Responses API. */
export const responses: Wire<{ model: string; tools?: Item[]; input?: Item[] | string }> = {
  path: /\/responses(\?|$)/,

  // Newer models are sent their tools as an input item.
  toolsOffered({ tools, input }) {
    const added = Array.isArray(input) ? input.filter(({ type }) => type === 'additional_tools') : []
    return [...namesOf(tools), ...added.flatMap((item) => namesOf(item.tools))]
  },

  reply(turn, { id, body }) {
    const item = itemOf(turn, id)
    const response = { id: `resp_${id}`, object: 'response', model: body.model, created_at: 0 }
    const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 }
    return events([
      { type: 'response.created', response },
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { ...response, status: 'completed', output: [item], usage } },
    ])
  },
}
