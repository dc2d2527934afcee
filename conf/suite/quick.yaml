# A first look, and the project's own regression gate. Needs no extra.
sweeps:
  - task=melting_open model=mean,esol,lightgbm
  - task=solubility_tight,solubility_loose train=d300,d2999 model=mean,esol,rf,lightgbm
  - task=solubility_tight,solubility_loose train=d300 model=gse
