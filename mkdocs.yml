site_name: qspr-bench
site_dir: site/docs
use_directory_urls: false  # so that the pages work from a file, as the board does
strict: true
exclude_docs: "*.py"
hooks: [docs/outside_files.py]
validation:
  anchors: warn
theme:
  name: material
  font: false  # ask nothing of another host
  features: [content.code.copy, navigation.sections]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: white}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: black}
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            separate_signature: true
            docstring_options: {warn_missing_types: false}
not_in_nav: |
  /tasks/
  /CHANGELOG.md
nav:
  - Start: [index.md, tutorial.md]
  - Use:
      - predicting.md
      - running.md
      - sweeps.md
      - comparing.md
      - leaderboard.md
      - gate.md
  - Add: [own-data.md, own-model.md, outside-programs.md, submitting.md]
  - Methods:
      - data.md
      - model-card.md
      - featurizers.md
      - neural-models.md
      - gaussian-processes.md
      - ensemble.md
  - Explore: [analysis.md, clustering.md, generating.md]
  - Reference:
      - api.md
      - glossary.md
      - records.md
      - reproduction.md
      - speed.md
      - development.md
