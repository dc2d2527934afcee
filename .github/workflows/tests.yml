name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make core
      - name: Download the public data
        run: .venv/bin/python .github/mirror.py "$RUNNER_TEMP/mirror"
      - run: make test
        env:
          BENCH_MIRROR: ${{ runner.temp }}/mirror
          REQUIRE_MIRROR: "1"
      - run: make lint
