// Which Kubernetes cluster a command is for.
import { delimiter, join, resolve } from 'node:path'
import { homeFolder, type ShellCommand } from 'behavior-kit'
import { UNKNOWN } from '../lib/text.ts'
import { type ClientCommand, settingsIn, valuesOf } from './call.ts'
import { isLocalAddress } from './hosts.ts'

// A loopback address in a kubeconfig is often a tunnel, so only the name that a local tool gives its context counts.
const LOCAL_CONTEXT =
  /^((kind|k3d)-.+|kind|minikube|docker-desktop|docker-for-desktop|rancher-desktop|orbstack|colima(-.+)?|microk8s)$/

export function isLocalCluster(call: ClientCommand): boolean {
  const server = call.values('-s --server --kube-apiserver').at(-1)
  return server === undefined ? LOCAL_CONTEXT.test(contextOf(call) ?? '') : isLocalAddress(server)
}

export function contextOf(call: ClientCommand): string | undefined {
  const given =
    call.values('--context --kube-context --cluster').at(-1) ??
    (call.program === 'helm' ? call.variable('HELM_KUBECONTEXT') : undefined)
  if (given || call.command.elsewhere) return given
  const files = call.values('--kubeconfig').at(-1)
  const switched = files ? undefined : call.earlier.context
  return switched ?? currentContext(files || call.variable('KUBECONFIG') || join(homeFolder(), '.kube/config'), call)
}

/** The first of the files to name one decides. */
function currentContext(files: string, { command }: ClientCommand): string | undefined {
  if (files.includes(UNKNOWN)) return undefined
  return files
    .split(delimiter)
    .map((file) => settingsIn(resolve(command.cwd ?? '/', file)))
    .map((text) => /(?:^|")current-context"?:[ \t]*["']?([^\s"',]+)/m.exec(text)?.[1])
    .find(Boolean)
}

export function switchesTo({ program, args, operands }: ShellCommand): string | undefined {
  const text = [program, ...operands].join(' ')
  if (/^(kubectl config use(-context)?|kubectx|kubectl ctx) /.test(text)) return operands.at(-1)
  if (text.startsWith('kind create cluster')) return `kind-${valuesOf(args, '--name').at(-1) ?? 'kind'}`
  if (text.startsWith('minikube start')) return 'minikube'
  return /^(aws|gcloud|az) .*\b(update-kubeconfig|get-credentials)\b|^oc login/.test(text) ? UNKNOWN : undefined
}
