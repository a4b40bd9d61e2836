// The package has types only for its main module, which also loads its parsers.
declare module '@iarna/toml/stringify.js' {
  const stringify: typeof import('@iarna/toml').stringify
  export default stringify
}
