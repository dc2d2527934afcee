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
          key: data-tests-${{ hashFiles('tasks/**/*.py') }}
          restore-keys: data-tests-
      - name: Install LaTeX, which compiles the tables in a test
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends \
            poppler-utils texlive-latex-base texlive-latex-recommended
      - run: make core
      - name: Download the public data
        run: .venv/bin/python .github/mirror.py "$RUNNER_TEMP/mirror"
      - run: make test
        env:
          BENCH_MIRROR: ${{ runner.temp }}/mirror
          REQUIRE_MIRROR: "1"
      - run: make lint docs
