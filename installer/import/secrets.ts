// Turns the literal secrets in a server or a hook's command into variable references.
import { hasVariable, VARIABLE } from '../../adapters/formats/servers.ts'
import type { ServerSpec } from '../../kit/schema.ts'
import { findSecret, isIndirect, isLabelled, secretSpans } from '../../kit/secrets.ts'
import { mapValues } from '../../kit/text.ts'

const variableName = (...words: string[]): string =>
  words
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z0-9]+/g, '_')
    .replace(/^(?=\d)/, '_')

const isInSingleQuotes = (before: string): boolean =>
  before.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*(?:"|$)/gs, '').includes("'")

export class SecretVariables {
  /** Equal secrets share a variable, and different ones never do. */
  private readonly values = new Map<string, string>()
  /** The variables of the server or command at hand. */
  private readonly used = new Set<string>()

  server(
    name: string,
    { command, args, env, url, headers, ...rest }: ServerSpec,
  ): { spec: ServerSpec; variables: string[] } {
    this.used.clear()
    const header = (value: string, key: string): string => {
      const [, scheme = '', secret = ''] = /^((?:Bearer|Basic|token) +)?(.*)/is.exec(value) ?? []
      const opaque = /^(?=.*\d)(?=.*[a-z])[\w+=-]{8,}$/i.test(secret) && !isLabelled(key, secret)
      return scheme + this.labelled(secret, scheme || opaque ? 'token' : key, name)
    }
    // Under its own name, which is the only way that every agent can pass it on.
    const variable = (value: string, key: string): string =>
      hasVariable(value) || !(isLabelled(key, value) || secretSpans(value).length > 0 || findSecret(value))
        ? this.labelled(value, key, name)
        : this.reference(value, /^[A-Za-z_]\w*$/.test(key) ? key : variableName(key), variableName(name, key))
    const spec = {
      command: command && this.within(command, name),
      args: args?.map((arg, index) =>
        this.labelled(`${arg}`, /^--[\w-]+$/.exec(`${args[index - 1]}`)?.[0] ?? '', name),
      ),
      env: env && mapValues(env, (value, key) => variable(`${value}`, key)),
      url: url && this.within(url, name),
      headers: headers && mapValues(headers, (value, key) => header(`${value}`, key)),
      ...rest,
    }
    return { spec, variables: [...this.used] }
  }

  command(name: string, command: string): { run: string; variables: string[] } {
    this.used.clear()
    return { run: this.within(command, name, true), variables: [...this.used] }
  }

  private labelled(value: string, label: string, owner: string): string {
    const secret = isLabelled(label, value) && !value.startsWith('--')
    if (secret && !isIndirect(value)) return this.reference(value, variableName(owner, label))
    return this.within(secret ? this.withoutFallbacks(value, true) : value, owner)
  }

  /** `${NAME:-secret}` becomes `${NAME}`. */
  private withoutFallbacks(text: string, labelled = false): string {
    return text.replace(VARIABLE, (whole, name: string, fallback = '') => {
      const value = fallback.slice(2)
      if (!(isLabelled(labelled ? 'secret' : name, value) || secretSpans(value).length > 0)) return whole
      this.used.add(name)
      return `\${${name}}`
    })
  }

  private within(given: string, owner: string, shell = false): string {
    const text = this.withoutFallbacks(given)
    let result = ''
    let done = 0
    for (const { start, end, label = 'token' } of secretSpans(text)) {
      const reference = this.reference(text.slice(start, end), variableName(owner, label))
      result +=
        text.slice(done, start) + (shell && isInSingleQuotes(text.slice(0, start)) ? `'"${reference}"'` : reference)
      done = end
    }
    return result + text.slice(done)
  }

  private reference(value: string, wanted: string, otherwise = wanted): string {
    const isFree = (name: string): boolean => (this.values.get(name) ?? value) === value
    let name = isFree(wanted) ? wanted : otherwise
    for (let number = 2; !isFree(name); number++) name = `${otherwise}_${number}`
    this.values.set(name, value)
    this.used.add(name)
    return `\${${name}}`
  }
}
