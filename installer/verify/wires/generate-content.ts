import { events, json, type Wire } from './wire.ts'

/** Google's generateContent API. */
export const generateContent: Wire<{ tools?: { functionDeclarations?: { name: string }[] }[] }> = {
  path: /:(streamG|g)enerateContent/,
  toolsOffered: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),

  reply(turn, { id, url }) {
    const part = 'tool' in turn ? { functionCall: { id, name: turn.tool, args: turn.input } } : { text: turn.text }
    const answer = {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
    }
    return url.includes(':stream') ? events([answer]) : json(answer)
  },
}
