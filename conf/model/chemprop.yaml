# Chemprop 2 with its own defaults. Make its environment with `bench setup chemprop`.
defaults:
  - command
  - _self_
about:
  title: Chemprop 2
  summary: >-
    Chemprop's message-passing network with its default settings, run as an outside program. It
    learns its own features from the molecular graph.
environment: chemprop
packages: [chemprop==2.3.1, torch==2.13.0]
# By default it would also set a tenth of the training rows aside as a test set of its own.
train_command: [
  chemprop, train, --data-path, "{train}", --output-dir, "{model}",
  --smiles-columns, smiles, --target-columns, value, --split-sizes, 0.9, 0.1, 0,
  --data-seed, "{seed}", --pytorch-seed, "{seed}", --accelerator, cpu,
]
predict_command: [
  chemprop, predict, --test-path, "{test}", --model-paths, "{model}/model_0/best.pt",
  --smiles-columns, smiles, --preds-path, "{predictions}", --accelerator, cpu,
]
version_command:
  - python
  - -c
  - >-
    from importlib.metadata import version;
    print(*(name + ' ' + version(name) for name in ('chemprop', 'torch', 'lightning', 'rdkit')), sep=', ')
keep: model_0/best.pt
column: value
