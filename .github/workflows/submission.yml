name: Submission

# Not `pull_request_target`: this job has no secrets and a read-only token. It installs the base
# branch's code, and takes nothing from the pull request but its records, which it reads as data.
on:
  pull_request:
    paths: ["leaderboard/reference/**"]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          path: proposed
          fetch-depth: 2
          persist-credentials: false
      - name: An outside submission leaves the other records as they are
        if: github.event.pull_request.head.repo.full_name != github.repository
        run: >-
          git -C proposed diff --exit-code --stat --no-renames --diff-filter=a HEAD^ HEAD
          -- leaderboard/reference ':!leaderboard/reference/comparisons.json'
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Downloads only: each is checked against its pinned checksum when it is read.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/qspr-bench/downloads
          key: data-submission-${{ hashFiles('base/tasks/**/*.py') }}
          restore-keys: data-submission-
      - run: make -C base core
      - name: Recompute every score from its predictions
        run: base/.venv/bin/bench verify --results proposed/leaderboard/reference
