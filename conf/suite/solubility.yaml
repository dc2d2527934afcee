# Conn et al. 2023 without MOE, and our own entries. Needs the `deep` extra.
sweeps:
  # Tables 3 and 4, untuned.
  - task=solubility_tight,solubility_loose train=d300,d2999,d5697 featurizer=rdkit,mordred model=rf
  - task=solubility_tight,solubility_loose train=d2999,d5697 featurizer=rdkit,mordred model=nn
  - task=solubility_tight,solubility_loose train=d2999,d5697 model=graphconv,weave,dag
  # Table 1, by the whole protocol.
  - task=solubility_tight,solubility_loose train=d300 featurizer=rdkit,mordred model=rf protocol=nested
  # Table 2, on what two cores allow.
  - >-
    task=solubility_tight train=d2999,d5697 featurizer=rdkit,mordred model=rf,nn
    protocol=nested protocol.resamples=3 search=none
  - >-
    task=solubility_tight train=d2999,d5697 model=graphconv,weave,dag
    protocol=nested protocol.resamples=3 search=none
