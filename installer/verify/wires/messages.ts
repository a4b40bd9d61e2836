import { events, json, type Wire } from './wire.ts'

/** Anthropic's Messages API. */
export const messages: Wire<{ model: string; stream?: boolean; tools?: { name: string }[] }> = {
  path: /\/messages(\?|$)/,
  toolsOffered: ({ tools = [] }) => tools.map(({ name }) => name),

  reply(turn, { id, body }) {
    const usage = { input_tokens: 10, output_tokens: 1 }
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, usage }
    const { block, empty, delta, stop_reason } =
      'tool' in turn
        ? {
            block: { type: 'tool_use', id: `toolu_${id}`, name: turn.tool, input: turn.input },
            empty: { input: {} },
            delta: { type: 'input_json_delta', partial_json: JSON.stringify(turn.input) },
            stop_reason: 'tool_use',
          }
        : {
            block: { type: 'text', text: turn.text },
            empty: { text: '' },
            delta: { type: 'text_delta', text: turn.text },
            stop_reason: 'end_turn',
          }
    if (!body.stream) return json({ ...message, content: [block], stop_reason })
    return events([
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ])
  },
}
