# Each method at its defaults on all seven solubility tasks: the records behind `bench rank`.
# Needs the `deep` extra, and `bench setup chemprop`.
tasks: "solubility_tight,solubility_loose,solubility_drugs,solubility_az,\
  solubility_biogen,solubility_expansion,solubility_tdc"
sweeps:
  - task=${..tasks} model=mean,esol
  - task=${..tasks} model=lightgbm,rf featurizer=rdkit,ecfp,mordred
  - task=${..tasks} model=nn,gpr,ensemble featurizer=rdkit
  - task=${..tasks} model=graphconv,mpnn,chemprop
  # These bring weights that learned from outside data.
  - task=${..tasks} model=multitask,ensemble_solubility,shipped_solubility
  - task=${..tasks} model=lightgbm featurizer=pretrained
