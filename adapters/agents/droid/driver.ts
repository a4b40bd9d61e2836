import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { recordOf } from '../../../system/values.ts'
import { type DriverForm, DUMMY_KEY, type RunSetup, STAND_IN, userFiles } from '../../driver.ts'
import { type Ask, overJsonRpc } from '../../json-rpc.ts'

const ENVELOPE = { type: 'request', factoryApiVersion: '1.0.0' }
const MODEL = `custom:${STAND_IN}-0`
const ENV = { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false', FACTORY_AIRGAP_ENABLED: 'true' }

async function openSession(ask: Ask, { home, cwd, resume }: RunSetup): Promise<void> {
  const latest = join(home, 'latest-session')
  if (resume) return ask('droid.load_session', { sessionId: readFileSync(latest, 'utf8') })
  const settings = { machineId: 'scratch', cwd, modelId: MODEL, interactionMode: 'auto', autonomyLevel: 'high' }
  const { sessionId } = await ask<{ sessionId: string }>('droid.initialize_session', settings)
  writeFileSync(latest, sessionId)
}

export const driver: DriverForm = {
  versionEnv: ENV,

  // A plain `exec` reports no prompt to hooks, and cannot resume without an account. Its JSON-RPC mode does both.
  launch(setup, self) {
    const { url, prompt, servers, model = STAND_IN } = setup
    const scripted = { model, displayName: STAND_IN, baseUrl: `${url}/v1`, apiKey: DUMMY_KEY }
    return {
      files: userFiles(self, {
        'settings.local.json': {
          customModels: [{ ...scripted, provider: 'generic-chat-completion-api' }],
          cloudSessionSync: false,
        },
        'mcp.json': { mcpServers: servers },
      }),
      args: ['exec', '--input-format', 'stream-jsonrpc', '--output-format', 'stream-jsonrpc'],
      env: ENV,
      converse: overJsonRpc(async (ask, hear) => {
        await openSession(ask, setup)
        await ask('droid.add_user_message', { text: prompt })
        await hear(({ params }) => recordOf(recordOf(params).notification).type === 'agent_turn_completed')
      }, ENVELOPE),
    }
  },
}
