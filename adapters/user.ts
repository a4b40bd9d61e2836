// An agent as a user-level install sees it: the same profile, with its paths in the user's folder.
import { EVENTS } from '../kit/event.ts'
import { missing } from '../kit/gap.ts'
import { mapValues } from '../kit/text.ts'
import type { OwnHooks } from '../runtime/user/protocol.ts'
import { unique } from '../system/grouped.ts'
import type { Placement } from './adapter.ts'
import { type Agent, define, type Forkable } from './define.ts'
import { type Folders, fromHome, type Place, pathOf, userPath } from './places.ts'
import type { Profile } from './profile.ts'
import { standIn } from './stand-in.ts'

/** The entry may come to run any project's handlers, so it gets all the time that agents allow. */
const LIMIT = 600_000

const NOTES = ["A project's own settings can turn user-level hooks off in several agents. See docs/user-level.md."]

const ownFolder = (folders: Folders): string => fromHome(userPath(folders, '.'))

function userProfile<Hooks>(profile: Profile<Hooks>): Profile<Hooks> {
  const { folders, events, skills, servers, commands, settings, user = {} } = profile
  const folder = ownFolder(folders)
  const isMoved = folder !== pathOf(folders, '.', 'user')
  return {
    ...profile,
    signs: [folder],
    trust: user.trust,
    caveat: user.isOnlyPlace ? user.caveat : (user.caveat ?? profile.caveat),
    ownSettings: user.settings ? { file: user.settings } : profile.ownSettings,
    notes: () => NOTES,
    events: mapValues(events, (support) => ({ limit: LIMIT, ...support })),
    fixedTimeout: true,
    // A status line would take the place of the agent's own, even with nothing to show.
    ownEvents: () => EVENTS.filter((event) => event !== 'StatusLine'),
    personalHooks: undefined,
    onlyAtGitRoot: undefined,
    configGaps: undefined,
    rules: { files: [], ownFile: profile.rules.ownFile },
    skills: { ...skills, alsoInProject: [], folder: isMoved && user.movesSkills ? 'skills' : skills.folder },
    servers: { ...servers, file: user.servers ?? servers.file },
    commands: commands && { ...commands, sharedWith: undefined },
    settings: settings.map((form) => ({
      ...form,
      files: form.files.flatMap(([level, place]): ['project', Place][] =>
        level === 'user' ? [['project', place]] : [],
      ),
    })),
  }
}

/** A prompt that refers to a file in `.kit/` would find the project's. */
function selfContained(placement: Placement, { name }: Agent): Placement {
  if (!placement.entries.some(({ path }) => path.startsWith('.kit/'))) return placement
  const reason = `${name} can take this text only from a file in the project.`
  return { entries: [], gap: missing(reason, "Put it in the project's kit.") }
}

/** The usual ones, and where a variable has moved them to. */
function hookFilesOf({ hookFiles, folders }: Agent): string[] {
  const moved = hookFiles.flatMap((path) => (path.startsWith('~/') ? fromHome(userPath(folders, path.slice(1))) : []))
  return unique([...hookFiles, ...moved])
}

function definedForUser(agent: Agent): Agent {
  const { profile } = agent as Forkable<unknown>
  const own = define(userProfile(profile), 'user')
  const { command } = own
  return {
    ...own,
    hookFiles: hookFilesOf(agent),
    command: command && ((item, layout) => selfContained(command(item, layout), own)),
  }
}

export function atUserScope(agent: Agent): Agent {
  const { id, name, folders, guest } = agent
  return standIn({ id, name, guest, signs: [ownFolder(folders)], hookFiles: hookFilesOf(agent) }, () =>
    definedForUser(agent),
  )
}

/** When this agent, as defined for a project, runs the project's own registration. */
export function ownHooksOf(agent: Agent, registered: string[]): OwnHooks {
  const { user: { approvals, hooksFromSubfolder, isOnlyPlace } = {}, folders } = (agent as Forkable<unknown>).profile
  if (!approvals) return { files: [], approvals: [], isAbsent: isOnlyPlace }
  return {
    files: [
      ...registered.map((path) => ({ path, fromSubfolder: hooksFromSubfolder })),
      ...(agent.personalHooks ? [{ path: agent.personalHooks, fromSubfolder: true }] : []),
    ],
    approvals: approvals.map(([place, pattern]) => ({ file: fromHome(userPath(folders, place)), pattern })),
  }
}
