// Generated from kit/schema.ts by the build.
declare module '#validator' {
  const validate: import('ajv').ValidateFunction
  export default validate
}
