import type { Target } from '../../adapters/index.ts'

/** `.kit/README.md`, for the teammate who never installed kit. */
export function readme(targets: Target[]): string {
  const approvals = targets.flatMap(({ adapter: { name, trust } }) => (trust ? `- ${name}: ${trust.first}.\n` : []))
  return `# This folder

It sets how coding agents behave in this project: rules, skills and hooks, installed by the npm package \`behavior-kit\`.
You need only Node 20 or later on your PATH.

Edit \`kit.yaml\`, then run \`npx behavior-kit install\`. \`runtime/\` and \`lock.json\` are generated. Commit all of it.
${approvals.length > 0 ? `\n## Approve once\n\n${approvals.join('')}` : ''}
## Turn a handler off

- For one conversation: type \`kit skip <name>\`.
- For one run: set \`KIT_SKIP=<name>\`.
- For good, for you alone: put \`{"skip": ["<name>"]}\` in \`.kit/local.json\`, which git ignores.

\`npx behavior-kit uninstall\` takes everything out.
`
}
