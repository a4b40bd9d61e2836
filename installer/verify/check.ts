export interface VerifyCheck {
  /** `agent`, `handlers`, `rules`, `skills`, `event <name>`, `denial`, `control` or `case <handler>`. */
  check: string
  result: 'pass' | 'fail' | 'skipped'
  detail: string
}

export const pass = (check: string, detail: string): VerifyCheck => ({ check, result: 'pass', detail })
export const fail = (check: string, detail: string): VerifyCheck => ({ check, result: 'fail', detail })
export const skipped = (check: string, detail: string): VerifyCheck => ({ check, result: 'skipped', detail })
