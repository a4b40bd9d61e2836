interface Rule {
  /** Follows the command in a sentence. */
  loss: string
  advice: string
  safer: string
}

const STASH = {
  advice: 'A stash clears the same changes and keeps a copy',
  safer: 'git stash push --include-untracked',
}
const LOOK_FIRST = { advice: 'The user can delete it, and this shows what is there', safer: 'ls -la path/to/folder' }

export const RULES = {
  'git-reset': {
    loss: 'would discard uncommitted changes or unpushed commits',
    advice: 'This keeps a copy of both before it resets',
    safer: 'git branch before-reset && git stash push && git reset --keep origin/main',
  },
  'git-clean': { loss: 'would delete untracked files, of which git has no copy', ...STASH },
  'git-discard': { loss: 'would overwrite uncommitted changes', ...STASH },
  'git-worktree': {
    loss: 'would delete a work tree along with its uncommitted changes',
    advice: 'Without force, git removes it only if nothing is lost',
    safer: 'git worktree remove path/to/worktree',
  },
  'git-stash': {
    loss: 'would delete stashed changes',
    advice: 'This drops a stash only once its changes are back',
    safer: 'git stash pop',
  },
  'git-branch': {
    loss: 'would delete a branch whose commits may be nowhere else',
    advice: 'This deletes it only if it is merged',
    safer: 'git branch -d my-branch',
  },
  'git-history': {
    loss: 'would destroy history that git needs to bring work back',
    advice: 'This tidies the repository and keeps recent history',
    safer: 'git gc',
  },
  'git-force-push': {
    loss: 'would overwrite commits on the remote, including those of other people',
    advice: 'This refuses if someone else has pushed',
    safer: 'git push --force-with-lease origin my-branch',
  },
  'git-remote-delete': {
    loss: 'would delete branches or tags on the remote',
    advice: 'The user can delete them, and this lists the merged ones',
    safer: 'git branch --remotes --merged',
  },
  'delete-home': { loss: 'would delete the home folder or the whole file system', ...LOOK_FIRST },
  'delete-outside': { loss: 'would delete files outside the project', ...LOOK_FIRST },
  'delete-project': {
    loss: 'would delete the whole project, uncommitted work included',
    advice: 'Folders inside it can be deleted by name',
    safer: 'rm -rf dist node_modules',
  },
  'delete-sweep': {
    loss: 'would delete source files across a folder tree',
    advice: 'A search for generated files, with its tests before the action, passes',
    safer: "find dist -name '*.map' -delete",
  },
  disk: {
    loss: 'would overwrite a disk or device',
    advice: 'An image file can stand in for it',
    safer: 'dd if=/dev/zero of=/tmp/disk.img bs=1M count=64',
  },
  shred: { loss: 'would destroy files beyond recovery', advice: 'A plain delete passes', safer: 'rm path/to/file' },
  permissions: {
    loss: 'would replace the owner or mode of everything in the home folder or a system folder',
    advice: 'A change to one named folder passes',
    safer: 'chmod -R u+w path/to/folder',
  },
  'download-to-shell': {
    loss: 'would run downloaded code that nobody has read, with access to all files',
    advice: 'Saved to a file, it can be read first',
    safer: 'curl -fsSL https://example.com/install.sh -o /tmp/install.sh',
  },
  unreadable: {
    loss: 'could destroy work unnoticed',
    advice: 'It can be split up, or saved as a script and run',
    safer: 'bash path/to/script.sh',
  },
} satisfies Record<string, Rule>

export type RuleId = keyof typeof RULES
