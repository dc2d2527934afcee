# Conn et al. 2023 without MOE. Needs the `deep` extra.
tasks: solubility_tight,solubility_loose
sweeps:
  - task=${..tasks} train=d300 featurizer=rdkit,mordred model=rf
  # The forests, by the whole protocol.
  - task=${..tasks} train=d300,d2999,d5697 featurizer=rdkit,mordred model=rf protocol=nested
  # The networks, on what two cores allow: three seeds on the test sets, and then validation.
  - task=${..tasks} train=d2999,d5697 featurizer=rdkit,mordred model=nn search=grid seed=0,1,2
  - task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag seed=1,2
  - >-
    task=${..tasks} train=d2999,d5697 featurizer=rdkit,mordred model=nn
    protocol=nested protocol.resamples=10 search=none
  - >-
    task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag
    protocol=nested protocol.resamples=10 search=none
