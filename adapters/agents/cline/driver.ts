import { readdirSync } from 'node:fs'
import type { Exchange } from '../../../system/process.ts'
import { type DriverForm, DUMMY_KEY, type RunSetup, STAND_IN, userFiles } from '../../driver.ts'
import { overJsonRpc } from '../../json-rpc.ts'
import { userPath } from '../../places.ts'
import type { Self } from '../../self.ts'

const PROVIDER = 'openai-compatible'
// The local backend leaves no hub daemon running afterwards.
const QUIET = { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1', CLINE_SESSION_BACKEND_MODE: 'local' }

/** `cline --id` needs a terminal, so a resumed prompt goes through the editor protocol, ACP. */
function resumeLatest({ home, cwd, prompt }: RunSetup, { folders }: Self): Exchange {
  const sessionId = readdirSync(userPath(folders, 'data/sessions', { home, env: {} }))
    .sort()
    .at(-1)
  return overJsonRpc(async (ask) => {
    await ask('initialize', { protocolVersion: 1, clientCapabilities: {} })
    await ask('session/load', { sessionId, cwd, mcpServers: [] })
    await ask('session/prompt', { sessionId, prompt: [{ type: 'text', text: prompt }] })
  })
}

export const driver: DriverForm = {
  patchModel: 'gpt-5',
  versionEnv: QUIET,

  // There is no trust gate.
  launch(setup, self) {
    const { url, prompt, model = STAND_IN, resume, servers } = setup
    const settings = { provider: PROVIDER, model, apiKey: DUMMY_KEY, baseUrl: `${url}/v1` }
    const files = userFiles(self, {
      'data/settings/providers.json': {
        version: 1,
        lastUsedProvider: PROVIDER,
        providers: { [PROVIDER]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } },
      },
      'data/settings/models.json': {
        version: 1,
        providers: { [PROVIDER]: { models: { [model]: { id: model, name: model } } } },
      },
      'data/settings/cline_mcp_settings.json': { mcpServers: servers },
    })
    if (resume) {
      const env = { ...QUIET, CLINE_PROVIDER: PROVIDER, CLINE_MODEL: model, CLINE_API_KEY: DUMMY_KEY }
      return { files, env, args: ['--acp', '--auto-approve', 'true'], converse: resumeLatest(setup, self) }
    }
    // A prompt without a space in it is refused as an unknown subcommand.
    return { files, env: QUIET, args: ['--act', '--auto-approve', 'true', `${prompt} `] }
  },
}
