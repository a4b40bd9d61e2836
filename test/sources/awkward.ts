import { skill } from '../support.ts'

export const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0xff])

/** What real collections hold. Each description has a word of its own. */
export const awkward = {
  'skills/renamed/SKILL.md': skill('Some Other Name', 'Use for aardvarks.'),
  'skills/colon/SKILL.md': skill('colon', 'Use when: badgers fail'),
  'skills/long/SKILL.md': skill('long', `Use for camels. ${'More words. '.repeat(100)}`),
  'skills/bare/SKILL.md': '# Use for dingoes\n\nSteps.\n',
  'skills/.curated/Upper_Case/skill.md': `\uFEFF${skill('Upper_Case', 'Use for emus.').replaceAll('\n', '\r\n')}`,
  'skills/代码审查/SKILL.md': skill('代码审查', 'Use for ferrets.'),
  'skills/keys/SKILL.md': skill(
    'keys',
    '>\n  Use for <geckos>,\n  folded.\nversion: 1.0\nlicense: 2\nargument-hint: [a] [b]\nallowed-tools: [Read]\ncompatibility: [a]\nmetadata:\n  tags: [a, b]',
  ),
  'skills/long/logo.png': PNG,
  'skills/long/scripts/run.sh': '#!/bin/sh\necho ran\n',
}
