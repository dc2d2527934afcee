# Conn et al. 2023 without MOE. Needs the `deep` extra.
tasks: solubility_tight,solubility_loose
sweeps:
  - task=${..tasks} train=d300 featurizer=rdkit,mordred model=rf
  # The forests, by the whole protocol.
  - task=${..tasks} train=d300,d2999,d5697 featurizer=rdkit,mordred model=rf protocol=nested
  # The networks' grids, for the final fit. DAG has none.
  - task=${..tasks} train=d2999,d5697 featurizer=rdkit model=nn search=grid seed=0,1,2
  - task=${..tasks} train=d2999,d5697 featurizer=mordred model=nn search=grid
  - task=${..tasks} train=d2999,d5697 model=graphconv,weave search=grid
  # Two more seeds, with the settings that those searches chose.
  - >-
    task=${..tasks} train=d2999 featurizer=mordred model=nn seed=1,2
    model.widths=[100,30,10] model.learning_rate=0.003
  - >-
    task=${..tasks} train=d5697 featurizer=mordred model=nn seed=1,2
    model.widths=[150,50,30] model.learning_rate=0.003
  - >-
    task=${..tasks} train=d2999,d5697 model=graphconv seed=1,2
    model.graph_conv_layers=[256] model.dropout=0.0
  - >-
    task=${..tasks} train=d2999 model=weave seed=1,2
    model.batch_size=50 model.n_hidden=25 model.dropout=0.0
  - >-
    task=${..tasks} train=d5697 model=weave seed=1,2
    model.batch_size=50 model.fully_connected_layer_sizes=[2000,1000,100] model.dropout=0.0
  # At the default settings: two more seeds, and validation.
  - task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag seed=1,2
  - >-
    task=${..tasks} train=d2999,d5697 featurizer=rdkit,mordred model=nn
    protocol=nested protocol.resamples=10 search=none
  - >-
    task=${..tasks} train=d2999,d5697 model=graphconv,weave,dag
    protocol=nested protocol.resamples=10 search=none
