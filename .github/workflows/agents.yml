name: agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    name: Real agents, newest versions
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The agents are code that nobody here has read.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run build
      - name: Install the newest agents
        shell: bash
        run: npm run agents -- --latest 2>&1 | tee "$RUNNER_TEMP/agents.log"
      - run: npx vitest run --project agents
      # Its tests are skipped, which would otherwise pass for success.
      - name: Fail if an agent could not be installed
        run: |
          if grep 'cannot be installed' "$RUNNER_TEMP/agents.log"; then exit 1; fi
