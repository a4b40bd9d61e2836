// How the build drives esbuild.

import { basename } from 'node:path'
import { type BuildOptions, build, type Metafile, type Plugin, transform } from 'esbuild'
import fs from 'fs-extra'
import { HANDLER_BUILD } from '../installer/compile/bundling.ts'
import { mapValues } from '../kit/text.ts'
import { unicodeEscape } from '../system/escapes.ts'
import { withModulesOnDemand } from './on-demand.ts'

interface Options extends BuildOptions {
  /** Matches the paths of the modules that are set up when they are first used. The file is then minified. */
  onDemand?: RegExp
}

export const COMPACT = { minify: true, lineLimit: 200 }

async function finished(bundled: string, onDemand?: RegExp): Promise<string> {
  if (!onDemand) return bundled
  const { target, format, banner } = HANDLER_BUILD
  const code = await withModulesOnDemand(bundled.slice(banner.js.length), onDemand)
  return (await transform(code, { ...COMPACT, target, format, banner: banner.js })).code
}

/** esbuild leaves regular expressions as they are, and one character beyond ASCII makes a whole file slow to load. */
export const inAscii = (code: string): string => code.replace(/[\x80-\uffff]/g, unicodeEscape)

export async function bundle(
  entryPoints: Record<string, string>,
  outdir: string,
  { onDemand, ...options }: Options = {},
): Promise<Metafile> {
  const settings = { ...HANDLER_BUILD, logLevel: 'warning', outExtension: { '.js': '.cjs' }, ...options } as const
  const { outputFiles, metafile } = await build({ ...settings, entryPoints, outdir, metafile: true, write: false })
  for (const { path, text } of outputFiles)
    fs.outputFileSync(path, inAscii(await finished(text, onDemand)), { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  return metafile
}

/** Entries whose exports are plain properties. esbuild's own getters, and the helpers behind them, cost each hook call. */
export async function bundlePlain(
  entryPoints: Record<string, string>,
  outdir: string,
  options: Options = {},
): Promise<Metafile> {
  const plainExports: Plugin = {
    name: 'plain-exports',
    setup(plugin) {
      plugin.onResolve({ filter: /./ }, ({ kind, path }) =>
        kind === 'entry-point' ? { path, namespace: 'exports' } : undefined,
      )
      plugin.onLoad({ filter: /./, namespace: 'exports' }, async ({ path }) => {
        const { metafile } = await build({ entryPoints: [path], format: 'esm', write: false, metafile: true })
        const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports)
        const [imported, exported] = names.includes('default')
          ? ['handler', 'handler']
          : [`{ ${names} }`, `{ ${names} }`]
        return {
          contents: `import ${imported} from './${path.replace(/^\.\//, '')}'\nmodule.exports = ${exported}`,
          resolveDir: '.',
        }
      })
    },
  }
  return bundle(entryPoints, outdir, { ...options, plugins: [plainExports] })
}

/** Entries that are given as source text, by name. Their imports start at the repository's root. */
export function bundleSources(
  sources: Record<string, string>,
  outdir: string,
  options: Options = {},
): Promise<Metafile> {
  const given: Plugin = {
    name: 'given-sources',
    setup(plugin) {
      plugin.onResolve({ filter: /./ }, ({ kind, path }) =>
        kind === 'entry-point' ? { path, namespace: 'entry' } : undefined,
      )
      plugin.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
        contents: sources[basename(path)],
        resolveDir: '.',
      }))
    },
  }
  return bundle(
    mapValues(sources, (_, name) => name),
    outdir,
    { ...options, plugins: [given] },
  )
}

/** Puts `contents` in the place of a module, for the importers that match. */
export function replacing(module: RegExp, importer: RegExp, contents: string): Plugin {
  const namespace = `replaced-${module.source.replace(/\W/g, '')}`
  return {
    name: namespace,
    setup(plugin) {
      plugin.onResolve({ filter: module }, (args) =>
        importer.test(args.importer) && args.namespace === 'file' ? { path: args.path, namespace } : undefined,
      )
      plugin.onLoad({ filter: /./, namespace }, () => ({ contents, resolveDir: '.' }))
    },
  }
}

export function licences(metafile: Metafile): string {
  const folders = new Set(
    Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  )
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = fs.readJsonSync(`${folder}/package.json`)
    const file = fs.readdirSync(folder).find((candidate) => /^licen[cs]e/i.test(candidate))
    return `--- ${name} (${license}), bundled ---\n\n${file ? fs.readFileSync(`${folder}/${file}`, 'utf8').trim() : ''}\n`
  })
  return [fs.readFileSync('LICENSE', 'utf8'), ...notices].join('\n')
}
