function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column)
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1]
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + Number(a[i] !== b[j])))
    }
    row = next
  }
  return row[b.length] ?? 0
}

/** The next step after an unknown name: the nearest valid one, or else the choices. */
export function suggest(name: string, valid: readonly string[]): string {
  const typed = name.toLowerCase().slice(0, 100)
  const [best] = valid
    .map((choice) => {
      const lower = choice.toLowerCase()
      const holds = typed.length > 2 && lower.length > 2 && (lower.includes(typed) || typed.includes(lower))
      const edits = distance(typed, lower)
      return { choice, edits: holds ? Math.min(edits, 2) : edits }
    })
    .sort((a, b) => a.edits - b.edits)
  if (!best) return 'Remove it.'
  if (best.edits <= Math.max(2, typed.length / 4)) return `Did you mean "${best.choice}"?`
  return valid.length <= 20 ? `Use one of: ${valid.join(', ')}.` : `The nearest name is "${best.choice}".`
}
