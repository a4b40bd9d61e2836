// The programs that are judged: how each takes its orders, and how it names its server. kit.yaml lists the same names.

import { isOneOf, UNKNOWN } from '../lib/text.ts'
import { ClientCommand, type Wrapper } from './call.ts'
import { contextOf, isLocalCluster } from './clusters.ts'
import { areNearby, isContainerEngine, isLocalEngine } from './hosts.ts'
import type { ClientFamily } from './rules.ts'
import { mysqlStatements, scriptCode, sqlStatements, withoutRolledBack } from './statements.ts'

interface Client {
  family: ClientFamily
  /** Its options that take a value. */
  valued?: string
  /** Options for help or a dry run, besides `--help`. */
  harmless?: string
  /** The texts that rules are matched against. By default, its words. */
  requests?(call: ClientCommand): string[]
  isLocal?(call: ClientCommand): boolean
  /** A name for what it works on, where the command line may not show it. */
  target?(call: ClientCommand): string | undefined
}

const KUBERNETES = {
  valued:
    '-n -s -f -k -l -o -c --namespace --context --kube-context --kubeconfig --cluster --user --server --token --as --filename --kustomize --selector --field-selector --output --grace-period --timeout --request-timeout --kube-apiserver',
  harmless: '-h --dry-run',
  isLocal: isLocalCluster,
  target: (call: ClientCommand) => contextOf(call)?.split(/[/_]/).at(-1),
}

const POSTGRES = {
  family: 'sql',
  valued: '-h -p -U -d -c -f -v -o -P -F --host --port --username --dbname --command --file --set --variable --output',
  isLocal: server((call) => {
    const names = [...call.values('-d --dbname --maintenance-db'), ...call.words.slice(0, 1)]
    const hosts = call.values('-h --host')
    const takesUrl = call.program !== 'dropdb' && hosts.length === 0
    const given = [
      ...hosts,
      ...names.filter((name) => /:\/\/|host\w*=|service=/.test(name) || (takesUrl && name === UNKNOWN)),
    ]
    const inherited = call.variable('PGHOSTADDR') ?? call.variable('PGHOST') ?? (call.variable('PGSERVICE') && UNKNOWN)
    const namesNoHost = (address: string): boolean => /^\w+:\/\/\/[^?]*$/.test(address)
    return given.every(namesNoHost) ? [inherited ?? ''] : given
  }),
} as const

const MYSQL = {
  family: 'sql',
  valued: '-h -P -u -D -e -S --host --port --user --database --execute --socket',
  isLocal: server((call) => {
    const hosts = [...call.values('-h --host'), ...urls(call)]
    if (hosts.length > 0) return hosts
    return [
      call.has('--login-path --defaults-file --defaults-extra-file') ? UNKNOWN : (call.variable('MYSQL_HOST') ?? ''),
    ]
  }),
} as const

const MONGO = {
  family: 'mongo',
  valued: '-h -u -p -d -f --host --port --username --password --eval --uri --db --file --authenticationDatabase',
  isLocal: server((call) => {
    const named = call.program === 'mongorestore' ? urls(call) : call.words.slice(0, 1)
    // A bare word is the name of a database.
    return [...call.values('-h --host --uri'), ...named.filter((word) => /[/:.\uFFFD]/.test(word))]
  }),
} as const

export const CLIENTS: Record<string, Client> = {
  'terraform tofu terragrunt': {
    family: 'terraform',
    valued: '-var -var-file -target -state --working-dir --terragrunt-working-dir',
    harmless: '-h -help -dry-run',
  },
  pulumi: { family: 'pulumi', valued: '-C -s -m --cwd --stack --message', harmless: '-h --preview-only' },
  'kubectl oc': { family: 'kubectl', ...KUBERNETES },
  helm: { family: 'helm', ...KUBERNETES },
  aws: {
    family: 'aws',
    valued: '--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout',
    harmless: '--dry-run --dryrun --generate-cli-skeleton',
    requests: ({ words }) => (words.at(-1) === 'help' && words.length < 4 ? [] : [words.join(' ')]),
    isLocal: server((call) => [
      call.values('--endpoint-url').at(-1) || call.variable('AWS_ENDPOINT_URL') || 'amazonaws.com',
    ]),
  },
  'cdk sam eksctl': { family: 'aws', valued: '-a -c --app --context --profile --region', harmless: '-h' },
  'gcloud gsutil': {
    family: 'gcloud',
    valued:
      '-o -u --project --account --configuration --format --verbosity --zone --region --impersonate-service-account',
    harmless: '--dry-run -n',
  },
  bq: {
    family: 'gcloud',
    valued: '-n --project_id --dataset_id --location --format',
    harmless: '--dry_run',
    requests: ({ words, command }) =>
      words[0] === 'query' ? mysqlStatements([...words.slice(1), command.stdin ?? '']) : [words.join(' ')],
  },
  'az azd azcopy': {
    family: 'azure',
    valued: '-n -g -o --name --resource-group --subscription --output --query',
    harmless: '-h --dryrun --dry-run --what-if',
    isLocal: (call) => call.args.some((word) => /UseDevelopmentStorage=true|devstoreaccount1/.test(word)),
  },
  wrangler: { family: 'cloudflare', valued: '-c -e --config --env', harmless: '-h --dry-run --local' },
  'gh glab': {
    family: 'forge',
    valued: '-R -X -H -f -F -q --repo --method --header --field --raw-field --jq --hostname',
    harmless: '-h',
    requests: (call) => [[...call.values('-X --method'), ...call.words].join(' ')],
  },
  psql: { ...POSTGRES, requests: (call) => withoutRolledBack(sqlStatements(orders(call, '-c --command'))) },
  dropdb: { ...POSTGRES, requests: () => ['DROP DATABASE'] },
  pg_restore: {
    ...POSTGRES,
    valued: POSTGRES.valued.replace(' -c ', ' '),
    requests: (call) => (restoresOver(call) ? ['DROP TABLE'] : []),
  },
  'mysql mariadb': { ...MYSQL, requests: (call) => mysqlStatements(orders(call, '-e --execute')) },
  'mysqladmin mariadb-admin': { ...MYSQL, requests: ({ words }) => (words.includes('drop') ? ['DROP DATABASE'] : []) },
  sqlcmd: {
    family: 'sql',
    valued: '-S -U -P -d -Q -q -i',
    requests: (call) => sqlStatements(orders(call, '-Q -q')),
    isLocal: server((call) => [call.values('-S').at(-1) ?? call.variable('SQLCMDSERVER') ?? '']),
  },
  'redis-cli valkey-cli': {
    family: 'redis',
    valued: '-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --sni --pattern',
    requests: (call) => (call.words.length > 0 ? [redisCommand(call)] : (call.command.stdin?.split('\n') ?? [])),
    isLocal: server((call) => [...call.values('-h -u'), ...(call.has('--cluster') ? call.words.slice(1, 2) : [])]),
  },
  'mongosh mongo': { ...MONGO, requests: (call) => scriptCode(orders(call, '--eval')) },
  mongorestore: { ...MONGO, harmless: '--dryRun' },
}

export function clientOf(program: string): Client | undefined {
  const name = program.toLowerCase()
  return Object.entries(CLIENTS).find(([names]) => isOneOf(name, names))?.[1]
}

/** What it is given to run, by one of these options, a heredoc or a pipe. */
function orders(call: ClientCommand, options: string): string[] {
  return [...call.values(options), call.command.stdin ?? '']
}

function urls({ words }: ClientCommand): string[] {
  return words.filter((word) => word.includes('://'))
}

/** Without a database, `pg_restore` only prints a script. */
function restoresOver(call: ClientCommand): boolean {
  return call.has('-c --clean') && call.values('-d --dbname').length > 0
}

function redisCommand(call: ClientCommand): string {
  return call.words.slice(call.has('--cluster') ? 2 : 0).join(' ')
}

/** A server is local if the command runs on this machine, and none of its `addresses` leads away from it. */
function server(addresses: (call: ClientCommand) => string[]): (call: ClientCommand) => boolean {
  return (call) => call.command.wrappers.every((one) => staysHere(one, call)) && areNearby(addresses(call), call)
}

function staysHere(wrapper: Wrapper, call: ClientCommand): boolean {
  if (wrapper.program === 'ssh') return false
  if (isContainerEngine(wrapper)) return isLocalEngine(wrapper, call)
  if (!isOneOf(wrapper.program, 'kubectl oc')) return true
  const outer = call.earlier.starts.get(wrapper.program)
  if (!outer) return false
  const own = { ...outer, args: outer.args.slice(0, outer.args.indexOf('--')) }
  return isLocalCluster(new ClientCommand(own, call.earlier, KUBERNETES.valued))
}
