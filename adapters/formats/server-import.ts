// Reads an agent's own servers by the form in which an install writes ours.
import { Problems } from '../../kit/load/problems.ts'
import { STARTING_KEYS, serverSettings, TOOL_NAME } from '../../kit/load/specs.ts'
import type { ServerSpec } from '../../kit/schema.ts'
import { mapValues } from '../../kit/text.ts'
import { asStored, isRecord, itemsOf, type Payload, recordOf, textOf } from '../../system/values.ts'
import type { Found, HandMade, Reader } from '../importer.ts'
import type { Self } from '../self.ts'
import { nativeFor } from './native.ts'
import { memberOf, membersIn, type ServerForm, TIME_UNITS, withUsualVariables } from './servers.ts'

const TRANSPORTS = ['stdio', 'local', 'http', 'streamable-http', 'streamableHttp', 'remote', 'sse']

const durationText = (milliseconds: number): string =>
  milliseconds % 1000 ? `${milliseconds}ms` : `${milliseconds / 1000}s`

function details({ keys = {} }: ServerForm, member: Payload): ServerSpec {
  const names = (key = ''): string[] | undefined =>
    Array.isArray(member[key]) && !member[key].includes('*') ? member[key].map(String) : undefined
  const [timeKey = '', unit = 'ms'] = keys.timeout ?? []
  const time = Number(member[timeKey]) * TIME_UNITS[unit]
  return {
    cwd: member.command ? textOf(member[keys.cwd ?? '']) : undefined,
    timeout: time > 0 ? durationText(time) : undefined,
    tools: names(keys.tools),
    disabledTools: names(keys.disabledTools),
  }
}

function specOf(form: ServerForm, member: Payload): ServerSpec {
  const text = (value: unknown): string => withUsualVariables(form, `${value}`)
  const texts = (value: unknown): Record<string, string> | undefined =>
    isRecord(value) && Object.keys(value).length > 0 ? mapValues(value, text) : undefined
  const usual = form.usual?.(member) ?? {}
  const { type, command, args, env, url, headers } = { ...member, ...usual }
  const { approval, tools, disabledTools } = usual
  const words = itemsOf(args).map(text)
  const start = command
    ? { command: text(command), args: words.length > 0 ? words : undefined, env: texts(env) }
    : { type: type === 'sse' ? type : undefined, url: url ? text(url) : undefined, headers: texts(headers) }
  return asStored({ ...start, ...details(form, member), ...asStored({ approval, tools, disabledTools }) }) as ServerSpec
}

/** One member of the agent's file as an entry of `mcp`, from which that agent gets the same member again. */
function serverSpecOf(form: ServerForm, name: string, member: Payload, self: Self): ServerSpec | string {
  if (!TRANSPORTS.includes(`${member.type ?? 'stdio'}`))
    return `its transport is ${member.type}, and a kit has stdio, http and sse.`
  const named = Object.entries({ ...recordOf(member.env), ...recordOf(member.headers) })
  const [odd] = named.find(([, value]) => typeof value === 'object') ?? []
  if (odd) return `the value of ${odd} is not text.`
  const spec = specOf(form, member)
  if (!spec.command && !spec.url) return 'it has neither a command nor a URL.'
  if ([spec.tools ?? [], spec.disabledTools ?? []].flat().some((tool) => !TOOL_NAME.test(tool)))
    return 'it filters its tools by a pattern, and a kit names each in full.'
  const server = { name, from: '', ...serverSettings(spec, () => ({}), new Problems([])) }
  const written = memberOf(form, server)
  // What differs in these is an empty list, or a number for its text. They may hold secrets, which must stay out of `native`.
  const same = [...STARTING_KEYS, 'env', 'environment', 'headers', 'http_headers'].filter(
    (key) => typeof member[key] === 'object',
  )
  const original = { ...member, ...Object.fromEntries(same.map((key) => [key, written[key]])) }
  const native = nativeFor(original, written, self)
  return native ? { ...spec, native } : spec
}

export function serverReader(form: ServerForm, self: Self): Reader {
  function read(file: string, project: HandMade): Found[] {
    return membersIn(form, project.data(file)).map(([name, member, step]): Found => {
      const place = { file, line: project.lineOf(file, [form.key, step]) }
      const isOff = member.enabled === false || member.disabled === true
      const spec =
        form.whyOff?.(name, project, self) ?? (isOff ? 'it is turned off.' : serverSpecOf(form, name, member, self))
      if (typeof spec === 'string') return { ...place, reason: `the server ${name}: ${spec}` }
      return { ...place, part: 'mcp', name, spec, at: [[form.key, step]] }
    })
  }
  return (file, project) =>
    (form.importedFrom?.map((place) => self.path(place)) ?? [file]).flatMap((one) => read(one, project))
}
