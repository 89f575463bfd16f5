// What the real runtime says of its own packages. Each function here runs inside dsh.

/** Each `@deepseek-ai` package, with the modules that it exports besides its main one. */
export function listPackages() {
  const fs = process.getBuiltinModule('node:fs')
  const packages = {}
  const isModule = ([path, target]) => path !== '.' && !path.includes('*') && /\.m?js"/.test(JSON.stringify(target))
  const visit = (folder) => {
    const scope = `${folder}/node_modules/@deepseek-ai`
    for (const name of fs.existsSync(scope) ? fs.readdirSync(scope) : []) {
      const { exports = {} } = JSON.parse(fs.readFileSync(`${scope}/${name}/package.json`, 'utf8'))
      const modules = Object.entries(exports).filter(isModule)
      packages[name] = modules.map(([path]) => path.replace('./', '')).sort()
      visit(`${scope}/${name}`)
    }
  }
  visit('/snapshot/node')
  return packages
}

/** The `keys` and `required` of each plugin that declares its config as one mapping. */
export async function readSchemas(ctx, names) {
  const loader = ctx.get('loader')
  const typeOf = ({ type, list }) => {
    if (type === 'union' && list.every(({ value }) => typeof value === 'string')) return list.map(({ value }) => value)
    return ['boolean', 'number', 'string', 'array', 'object'].includes(type) ? type : 'any'
  }
  const schemas = {}
  for (const name of names) {
    const { Config } = loader.unwrapExports(await loader.import(`@deepseek-ai/${name}`))
    if (Config?.type !== 'object') continue
    const fields = Object.entries(Config.dict)
    schemas[name] = {
      keys: Object.fromEntries(fields.map(([key, field]) => [key, typeOf(field)])),
      required: fields.filter(([, field]) => field.meta.required).map(([key]) => key),
    }
  }
  return schemas
}

/** Why a preset of these rows does not mount, or null if it does. */
export async function mountFailure(ctx, plugins) {
  const id = crypto.randomUUID()
  const unregister = await ctx.agentPresets.register({ id, plugins })
  const { broken } = await ctx.agentPresets.resolve(id)
  await unregister()
  return broken ?? null
}
