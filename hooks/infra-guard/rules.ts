// What is asked about. The first rule that matches names the loss. docs/infra-guard.md lists them.

export type ClientFamily =
  | 'terraform'
  | 'pulumi'
  | 'kubectl'
  | 'helm'
  | 'aws'
  | 'gcloud'
  | 'azure'
  | 'cloudflare'
  | 'forge'
  | 'sql'
  | 'redis'
  | 'mongo'

export interface InfraRule {
  id: string
  of: ClientFamily
  /** Matched against each request of the client: its words without options, or one statement. */
  request?: RegExp
  /** Requests that count only with one of the options in the key. */
  flagged?: Record<string, RegExp>
  /** Follows "would". */
  loss: string
}

export const RULES: InfraRule[] = [
  {
    id: 'terraform-destroy',
    of: 'terraform',
    request: /^((run-all|run|stack run) )?destroy(-all)?( |$)/,
    flagged: { '-destroy --destroy -replace --replace': /^((run-all|run|stack run) )?apply( |$)/ },
    loss: 'destroy infrastructure',
  },
  {
    id: 'terraform-state',
    of: 'terraform',
    request: /^state rm /,
    flagged: { '-force --force': /^(state push|workspace delete) / },
    loss: 'discard the record of live infrastructure',
  },
  { id: 'pulumi-destroy', of: 'pulumi', request: /^(destroy|down|dn)( |$)/, loss: 'destroy infrastructure' },
  {
    id: 'pulumi-state',
    of: 'pulumi',
    request: /^(stack (rm|remove)|state (delete|rm|remove))( |$)/,
    loss: 'discard the record of a stack or resource',
  },
  {
    id: 'kubectl-namespace',
    of: 'kubectl',
    request: /^delete (\S*,)?(ns|namespaces?|projects?)([ ,/]|$)/i,
    loss: 'delete a whole namespace',
  },
  {
    id: 'kubectl-volume',
    of: 'kubectl',
    request: /^delete (\S*,)?(pvc?|persistentvolume(claim)?s?)([ ,/]|$)/i,
    loss: 'delete stored volumes',
  },
  // A controller brings back a pod, and a job is run again.
  {
    id: 'kubectl-delete',
    of: 'kubectl',
    request:
      /^delete(?!( (po|pods?|jobs?)\/\S+)+$| (po|pods?|jobs?)( |$)| (ns|namespaces?|projects?|pvc?|persistentvolume(claim)?s?)([ /]|$))( |$)/i,
    flagged: { '--all -A --all-namespaces': /^delete (po|pods?|jobs?)$/, '--prune': /^apply/, '--force': /^replace/ },
    loss: 'delete resources',
  },
  { id: 'helm-uninstall', of: 'helm', request: /^(uninstall|delete|del|un)( |$)/, loss: 'remove a release' },
  {
    id: 'aws-storage',
    of: 'aws',
    request: /^(s3 (rb|rm)|s3api delete-(bucket|objects?))( |$)/,
    flagged: { '--delete': /^s3 sync .* s3:\/\// },
    loss: 'delete a bucket or its objects',
  },
  {
    id: 'aws-delete',
    of: 'aws',
    request:
      /^(?!s3api delete-(bucket|objects?)( |$))[\w-]+ (?!delete-(tags|message))((batch-|admin-|force-)?delete|terminate|purge|deregister-image|schedule-key-deletion|close-account|release-address)\b/,
    loss: 'delete cloud resources',
  },
  { id: 'aws-stack', of: 'aws', request: /^(destroy|delete)( |$)/, loss: 'delete a stack or cluster' },
  {
    id: 'gcloud-storage',
    of: 'gcloud',
    request: /^((alpha |beta )?storage )?(rm|rb)( |$)|^(DROP (TABLE|SCHEMA)|TRUNCATE) /,
    flagged: { '-d -rd -dr --delete-unmatched-destination-objects': /^(storage )?rsync .* gs:\/\// },
    loss: 'delete stored data',
  },
  {
    id: 'gcloud-delete',
    of: 'gcloud',
    request:
      /^(?!(help|config|topic|components|cp|ls|cat) )((?!(create|describe|list|ssh|deploy|update|read) )[a-z\d-]+ ){1,6}(delete|destroy|bulk-delete)( |$)/,
    loss: 'delete cloud resources',
  },
  {
    id: 'azure-delete',
    of: 'azure',
    request:
      /^down$|^(remove|rm) |^(?!(config|find|cache) )((?!(create|show|list|update|set) )[a-z\d-]+ ){1,6}(delete|delete-batch|purge)( |$)|^storage remove/,
    flagged: { '--delete-destination': /^(storage blob )?sync( |$)/ },
    loss: 'delete cloud resources',
  },
  {
    id: 'cloudflare-delete',
    of: 'cloudflare',
    request: /^((d1|r2 bucket|r2 object|kv[ :](namespace|bulk)|queues|pages project) )?delete( |$)/,
    loss: 'delete cloud resources',
  },
  {
    id: 'repo-delete',
    of: 'forge',
    request: /^repo delete( |$)|^DELETE api \/?(repos\/[^/ ]+|projects)\/[^/ ]+\/?$/i,
    loss: 'delete a repository',
  },
  {
    id: 'release-delete',
    of: 'forge',
    request: /^release delete(-asset)? |^DELETE api \S*\/releases\//i,
    loss: 'delete a release or its files',
  },
  {
    id: 'forge-delete',
    of: 'forge',
    request:
      /^(issue|gist|project|secret|codespace) (delete|remove)( |$)|^DELETE api \S*\b(packages|secrets|environments|gists)\//i,
    loss: 'delete data on GitHub or GitLab',
  },
  {
    id: 'sql-drop',
    of: 'sql',
    request:
      /^DROP (DATABASE|SCHEMA|TABLES?|OWNED)\b|^ALTER TABLE .* DROP (?!CONSTRAINT|DEFAULT|NOT|INDEX|KEY|FOREIGN|PRIMARY|CHECK|IDENTITY|EXPRESSION)/,
    loss: 'drop data in a database that may not be local',
  },
  {
    id: 'sql-empty',
    of: 'sql',
    request: /^TRUNCATE |^DELETE (?!.*\b(WHERE (?!(TRUE|1|1 ?= ?1)$)|LIMIT |JOIN ))/,
    loss: 'empty a table in a database that may not be local',
  },
  {
    id: 'sql-overwrite',
    of: 'sql',
    request: /^UPDATE (?!.*\b(WHERE|LIMIT|JOIN)\b)/,
    loss: 'overwrite every row of a table that may not be local',
  },
  {
    id: 'redis-flush',
    of: 'redis',
    request: /^\s*(flush(all|db)\b|(del|unlink) \uFFFD$)/i,
    loss: 'delete keys in bulk on a server that may not be local',
  },
  {
    id: 'mongo-drop',
    of: 'mongo',
    request: /\.(dropDatabase|drop)\(|[cC]ommand\(\{drop(Database)?:/,
    flagged: { '--drop': /^/ },
    loss: 'drop data in a database that may not be local',
  },
  {
    id: 'mongo-empty',
    of: 'mongo',
    request: /\.(deleteMany|remove)\((\{\}[,)]|\))/,
    loss: 'empty a collection in a database that may not be local',
  },
]
