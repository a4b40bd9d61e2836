// Tells an address on this machine from one elsewhere. What cannot be told counts as elsewhere.

import { UNKNOWN } from '../lib/text.ts'
import { type ClientCommand, valuesOf, type Wrapper } from './call.ts'

const LOCAL_HOST =
  /^(|localhost|[\w.-]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|::1|\.|\(local\)|\(localdb\)|host\.(docker|containers)\.internal|([\w.-]+\.)?localhost\.localstack\.cloud|localstack)$/i
const LOCAL_ENGINE = /^(default|desktop-linux|docker-desktop|rancher-desktop|orbstack|colima(-.*)?)$/

/** The hosts in a URL, in `host=… port=…`, or in a list of `host:port`. */
function hostsIn(address: string): string[] {
  if (/^(\/|%2f|unix:|npipe:)/i.test(address)) return ['']
  const named = [...address.matchAll(/(?:^|[\s?&])host(?:addr)?\s*=\s*'?([^\s&']*)/g)].flatMap(([, host = '']) =>
    host.includes('=') ? UNKNOWN : hostsIn(host),
  )
  if (named.length > 0) return named
  if (/(^|[\s?&])service\s*=/.test(address)) return [UNKNOWN]
  if (address.includes('=') && !address.includes('://')) return ['']
  const [path = ''] = address.replace(/^([\w+]+:\/\/|tcp:)/, '').split('?')
  const [authority = ''] = path.slice(path.lastIndexOf('@') + 1).split(/[/\\]/)
  const hosts = authority.split(',').filter((host) => !/^\d+$/.test(host))
  return hosts.map((host) => (host === '::1' ? host : host.replace(/:[\d\uFFFD]*$/, '').replace(/^\[|\]$/g, '')))
}

export function isLocalAddress(address: string): boolean {
  return hostsIn(address).every((host) => LOCAL_HOST.test(host) || /^%2f/i.test(host))
}

/** Whether `addresses` are on the machine that the command runs on. A container's neighbours have names without dots. */
export function areNearby(addresses: string[], call: ClientCommand): boolean {
  const inContainer = call.command.wrappers.some(isContainerEngine)
  return addresses
    .flatMap((address) => filledIn(address, call))
    .every(
      (address) => isLocalAddress(address) || (inContainer && hostsIn(address).every((host) => !host.includes('.'))),
    )
}

/** An address that is one variable is whichever of the command's variables look like an address. */
function filledIn(address: string, call: ClientCommand): string[] {
  if (address !== UNKNOWN || call.command.substituted?.length) return [address]
  const names = (call.command.variables ?? []).filter((name) => /URL|URI|HOST|DSN|ENDPOINT|CONN/i.test(name))
  return names.length > 0 ? names.map((name) => call.inherited(name) ?? UNKNOWN) : [address]
}

export function isContainerEngine({ program }: Wrapper): boolean {
  return /^(docker|podman|nerdctl)/.test(program)
}

export function isLocalEngine({ program, args }: Wrapper, call: ClientCommand): boolean {
  const own = args.slice(0, args.indexOf('exec'))
  // The reader keeps no variables of the outer command for what runs in the container.
  const { env = {} } = call.earlier.starts.get(program) ?? {}
  const host = valuesOf(own, '-H --host').at(-1) ?? env.DOCKER_HOST ?? process.env.DOCKER_HOST
  const context = valuesOf(own, '-c --context').at(-1) ?? env.DOCKER_CONTEXT ?? process.env.DOCKER_CONTEXT
  return isLocalAddress(host ?? '') && LOCAL_ENGINE.test(context || 'default')
}
