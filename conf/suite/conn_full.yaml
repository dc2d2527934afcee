# Conn et al. 2023 without MOE, by the paper's whole protocol. It is for a cluster:
# docs/reproduction.md gives its cost. Needs the `deep` extra.
tasks: solubility_tight,solubility_loose
sweeps:
  # 50 resamples of 70/30, a 5-fold grid search inside each, and one more for the final fit.
  - task=${..tasks} train=d300,d2999,d5697 featurizer=rdkit,mordred model=rf protocol=nested
  # As in the paper, a network runs all 200 epochs, and every point of its grid is finished.
  - >-
    task=${..tasks} train=d2999,d5697 featurizer=rdkit,mordred model=nn model.patience=200
    protocol=nested search.pruning=null
  - >-
    task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag model.patience=200
    protocol=nested search.pruning=null
  # Two more seeds on the test sets.
  - >-
    task=${..tasks} train=d2999,d5697 featurizer=rdkit,mordred model=nn model.patience=200
    search=grid search.pruning=null seed=1,2
  - >-
    task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag model.patience=200
    search=grid search.pruning=null seed=1,2
