import { basename, dirname } from 'node:path'
import { homeFolder, isInside, realPath, type ShellCommand } from 'behavior-kit'
import { covers, namesOf } from '../lib/glob.ts'
import { wayDown } from '../lib/project-files.ts'
import { realNames } from '../lib/real-names.ts'
import { isOneOf, UNKNOWN } from '../lib/text.ts'
import type { RuleContext } from './context.ts'
import { isScratch } from './disposable.ts'
import type { RuleId } from './rules.ts'

export function systemRule(command: ShellCommand, context: RuleContext): RuleId | undefined {
  const { program, writes } = command
  if (command.elsewhere) return formats(command) ? 'disk' : undefined
  if (command.runsDownload) return 'download-to-shell'
  if (isOneOf(program, 'chmod chown chgrp')) return changesVastTree(command, context) ? 'permissions' : undefined
  if (writesDisk(command) || formats(command)) return 'disk'
  if (command.replaces?.some((file) => isPersonalSetup(file, context.project))) return 'overwrite-home'
  if (program === 'shred' && (command.writesUnknown || writes.some((file) => !isScratch(realPath(file), context))))
    return 'shred'
  return undefined
}

/** A shell's start-up file or git's or ssh's settings: written by hand, and kept by no repository of the agent's. */
function isPersonalSetup(file: string, project: string): boolean {
  const name = wayDown(homeFolder(), file)
  if (name?.[0] !== '.' || isInside(project, file)) return false
  return /^\.((bash|zsh|ksh|csh|vim|input)rc|(bash_|z)?profile|bash_aliases|zshenv|gitconfig|tmux\.conf|ssh\/(config|authorized_keys)|config\/fish\/config\.fish)$/.test(
    name,
  )
}

function changesVastTree({ flags, writes }: ShellCommand, { project }: RuleContext): boolean {
  return (flags.includes('-R') || flags.includes('--recursive')) && writes.some((target) => isVast(target, project))
}

function isVast(target: string, project: string): boolean {
  const folder = basename(target) === '*' ? dirname(target) : target
  const real = realPath(folder)
  return (
    real !== project && (covers(real, realPath(homeFolder())) || /^(usr|etc|var|bin|lib)$/.test(namesOf(folder).join()))
  )
}

function writesDisk({ writes, removes }: ShellCommand): boolean {
  // A deletion does not write through a link.
  const onlyDeletes = new Set(removes.map(({ path }) => path)).size === writes.length
  return writes.some(isDisk) || (!onlyDeletes && realNames(writes).some(isDisk))
}

function isDisk(file: string): boolean {
  return file.startsWith('/dev/') && /^\/dev\/([hsv]d|xvd|nvme|mmcblk|r?disk|mapper|md|dm-|loop|root|\uFFFD)/.test(file)
}

function formats({ program, flags, operands }: ShellCommand): boolean {
  const has = (...names: string[]): boolean => names.some((name) => flags.includes(name))
  if (program === 'diskutil') return /^(erase|zero|secureErase|partition|reformat)/i.test(operands[0] ?? '')
  if (isOneOf(program.toLowerCase(), 'format-volume clear-disk remove-partition')) return true
  if (isOneOf(program, 'format format.com')) return /^[a-z]:$/i.test(operands[0] ?? '')
  if (!operands.some((operand) => operand.startsWith('/dev/') || operand === UNKNOWN)) return false
  if (program === 'wipefs') return has('-a', '--all', '-o') && !has('-n', '--no-act')
  if (program === 'sgdisk') return has('-Z', '-z', '-o', '-d', '--zap-all', '--zap', '--clear', '--delete')
  if (program === 'parted') return operands.some((operand) => /^(mklabel|mkpart|rm)$/.test(operand))
  if (program === 'fdisk' || program === 'sfdisk') return !has('-l', '--list', '-d', '--dump')
  return /^(mkfs(\..+)?|mke2fs|mkswap|newfs\w*|blkdiscard)$/.test(program)
}
