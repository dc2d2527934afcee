name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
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
          key: data-pages-${{ hashFiles('tasks/**/*.py') }}
          restore-keys: data-pages-
      - run: make core
      # This also fails if the data cannot be had, so a site without plots never replaces a whole one.
      - run: .venv/bin/bench verify
      # The docs go first: the board links to them where they exist.
      - run: .venv/bootstrap/bin/uv pip install --python .venv --constraint pins.txt mkdocs-material 'mkdocstrings[python]'
      - run: .venv/bin/mkdocs build
      - run: .venv/bin/bench board --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
