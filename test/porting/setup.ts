// Hand-made projects for the import tests.
import { skill } from '../support.ts'

/** Notes each call that it sees in `calls.log`, and refuses a command that names `forbidden`. */
export const GUARD = `import json, os, sys

call = json.load(sys.stdin)
with open(os.path.join(os.environ["CLAUDE_PROJECT_DIR"], "calls.log"), "a") as log:
    log.write(json.dumps([call["tool_name"], call["tool_input"]]) + "\\n")
if "forbidden" in call["tool_input"].get("command", ""):
    print("The Python guard says no.", file=sys.stderr)
    sys.exit(2)
`
export const RUN_GUARD = 'python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.py'

export const group = (matcher, command, more = {}) => ({ matcher, hooks: [{ type: 'command', command, ...more }] })

/** Each text has a MARK_ word, by which to count how often a model is shown it. */
export const handMade = {
  'CLAUDE.md': '# Project\n\nMARK_CLAUDE\n\n@docs/style.md\n',
  'docs/style.md': 'MARK_INCLUDED\n',
  '.claude/rules/always.md': 'MARK_CLAUDE_RULE\n',
  '.claude/skills/ship-it/SKILL.md': skill('ship-it', 'Use for MARK_SKILL.'),
  '.claude/hooks/guard.py': GUARD,
  '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [group('Bash', RUN_GUARD, { timeout: 20 })] } }),
  '.cursor/rules/cursor.mdc': '---\ndescription:\nglobs:\nalwaysApply: true\n---\nMARK_CURSOR\n',
  '.clinerules/cline.md': 'MARK_CLINE\n',
  '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\nMARK_COPILOT\n',
}
