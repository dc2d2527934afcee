# Conn et al. 2023 without MOE. Needs the `deep` extra.
sweeps:
  - task=solubility_tight,solubility_loose train=d300 featurizer=rdkit,mordred model=rf
  # The forests of Tables 1 to 4, by the whole protocol.
  - >-
    task=solubility_tight,solubility_loose train=d300,d2999,d5697 featurizer=rdkit,mordred model=rf
    protocol=nested
  # Table 2, and its rows of Tables 3 and 4, on what two cores allow.
  - >-
    task=solubility_tight,solubility_loose train=d2999,d5697 featurizer=rdkit,mordred model=nn
    protocol=nested protocol.resamples=2 search=none
  - >-
    task=solubility_tight,solubility_loose train=d2999,d5697 model=graphconv,weave,dag
    protocol=nested protocol.resamples=2 search=none
