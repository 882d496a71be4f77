name: Keep up with Talos

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git clone --quiet --bare https://github.com/siderolabs/talos.git "$RUNNER_TEMP/talos"
      - name: Compare the signatures with Talos
        shell: bash
        # The indent makes a code block, in which Talos's text stays text.
        run: python3 scripts/upstream_drift.py "$RUNNER_TEMP/talos" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
