# Sivaraman et al. 2020 with the paper's own features and searches. It is for a cluster:
# docs/reproduction.md gives its cost. Needs the `deep` extra.
sets: bradberg,enamine,ochem,butina_0.6,all
sweeps:
  # Tables 1 and 3, and the same models on a Butina sample and a random one.
  - task=melting_point train=${..sets},sampled_butina,sampled_random featurizer=combo model=gpr
  - task=melting_point train=${..sets},sampled_butina,sampled_random featurizer=[ecfp,solv] model=rf
  - task=melting_point train=${..sets},sampled_butina,sampled_random model=gcn search=grid
  - task=melting_point train=bradberg,enamine,ochem,all featurizer=combo model=gpr train_range=[323.15,523.15]
