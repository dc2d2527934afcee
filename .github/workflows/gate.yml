name: Regression gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Downloads only: each is checked against its pinned checksum when it is read.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/qspr-bench/downloads
          key: data-gate-${{ hashFiles('tasks/**/*.py') }}
          restore-keys: data-gate-
      - run: make demo
      # Also after a failed run, which the report then names.
      - name: Compare with the reference records
        if: ${{ !cancelled() }}
        run: .venv/bin/bench check --suite quick --junit gate.xml >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: |
            gate.xml
            results/
