// Text that must stay text inside another notation.

/** As JSON, JavaScript, TOML and YAML spell one UTF-16 unit. */
export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** The source of a regular expression that matches just this text. */
export const literalPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
