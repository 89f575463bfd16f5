// What the packages inside dsh's executable hold.

/**
 * Runs inside dsh, which alone can read its virtual folder. For each of DeepSeek's packages it gives the code of
 * every row that a patch can name, the code that runs in the browser, and the rows of its bundle.
 */
export function readPackages() {
  const fs = process.getBuiltinModule('node:fs')
  const { dirname, join } = process.getBuiltinModule('node:path')
  const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '')
  const top = join(dirname(process.argv[1]), 'node_modules')
  const packages = new Map()
  const folders = [top]
  for (const folder of folders) {
    const scope = join(folder, '@deepseek-ai')
    for (const place of fs.existsSync(scope) ? fs.readdirSync(scope).map((name) => join(scope, name)) : []) {
      folders.push(join(place, 'node_modules'))
      const { name, exports = {}, main, dsh } = JSON.parse(read(join(place, 'package.json')))
      const files = Object.entries({ '.': main, ...exports })
        .map(([path, target]) => [name + path.slice(1), target?.default ?? target])
        .filter(([, file]) => typeof file === 'string' && /\.[cm]?js$/.test(file))
      const code = Object.fromEntries(files.map(([row, file]) => [row, read(join(place, file))]))
      const { [`${name}/client`]: client = '', ...rows } = code
      const patches = [dsh?.bundle?.patch ?? []].flat().map((file) => read(join(place, file)))
      packages.set(name, { name, rows, client, patches })
    }
  }
  const piAiVersion = JSON.parse(read(join(top, '@earendil-works/pi-ai/package.json'))).version
  return { packages: [...packages.values()], piAiVersion }
}

/** Runs inside dsh. The top-level keys of a row's config that could add, remove or rename a tool, each with a new value. */
export async function readSwitches(ctx, row) {
  const loaded = await ctx.get('loader').import(row)
  const keys = Object.entries((loaded.Config ?? loaded.default?.Config)?.dict ?? {})
  return keys.flatMap(([key, { type, meta }]) => {
    if (type === 'boolean') return [[key, !meta.default]]
    return /name$/i.test(key) ? [[key, 'renamed']] : []
  })
}
