// The tree of a PowerShell script. It keeps what decides which programs run, and with which words.

export interface Redirect {
  /** Whether it takes the normal output, and not only errors or warnings. */
  output: boolean
  append: boolean
  target: Node
}

export interface PipelineStage {
  node: Node
  redirects: Redirect[]
}

export type Node =
  | { type: 'text'; value: string }
  /** A string or a bare word with variables in it. */
  | { type: 'joined'; parts: Node[] }
  /** Names are in lower case, as are those of types, keywords and operators. */
  | { type: 'variable'; name: string }
  | { type: 'splat'; name: string }
  | { type: 'list'; items: Node[] }
  /** `(…)`, `$(…)` and `@(…)`. */
  | { type: 'group'; body: Node[] }
  | { type: 'block'; body: Node[] }
  | { type: 'table'; entries: [key: Node, value: Node][] }
  | { type: 'type'; name: string; operand?: Node }
  /** A property, or with `args` a method. */
  | { type: 'member'; target: Node; name: string; args?: Node[] }
  | { type: 'index'; target: Node; index: Node }
  | { type: 'operation'; first: Node; rest: [operator: string, operand: Node][] }
  | { type: 'assignment'; target: Node; operator: string; value: Node }
  /** `-Name`, or `-Name:value`. */
  | { type: 'parameter'; name: string; value?: Node }
  | { type: 'command'; words: Node[] }
  | { type: 'pipeline'; stages: PipelineStage[] }
  | { type: 'foreach'; variable: string; items: Node; body: Node }
  /** Any other keyword, with its conditions and blocks. Those of `elseif` and `else` belong to their `if`. */
  | { type: 'keyword'; name: string; parts: Node[] }
  | { type: 'function'; name: string; parameters: Node[]; body: Node[] }

export type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>

export const text = (value: string): Node => ({ type: 'text', value })
