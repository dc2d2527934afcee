# Sivaraman et al. 2020, and our own entries. Needs the `deep` extra.
sweeps:
  # Tables 1 and 3. The Gaussian process has Combo as in the appendix, and as in section 3.5.
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all featurizer=[molan,dft],combo model=gpr
  - task=melting_point train=bradberg,enamine,ochem,all featurizer=[molan,dft],combo model=gpr train_range=[323.15,523.15]
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all featurizer=[ecfp,solv] model=rf
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all model=gcn
  # The Gaussian process with a fingerprint: Combo, less its 3D one.
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all featurizer=[molan,ecfp_counts,dft] model=gpr
  # Section 3.5.
  - >-
    task=melting_point train=bradberg model=rf
    featurizer=ecfp,[ecfp,props],coulomb_dft,[coulomb_dft,solv],[ecfp,coulomb_dft,solv]
  - >-
    task=melting_point train=bradberg model=gpr
    featurizer=ecfp_counts,e3fp,e3fp_dft,morse,morse_dft,molan,[molan,ecfp_counts]
  # Does Butina sampling help?
  - task=melting_point train=sampled_butina,sampled_random featurizer=rdkit model=lightgbm
  - task=melting_point train=sampled_butina,sampled_random featurizer=[ecfp,solv] model=rf
  # Ours.
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all model=mean,esol,lightgbm
  - task=melting_point train=butina_0.6 featurizer=[rdkit,ecfp_counts,dft] model=gpr
  - task=melting_point train=bradberg,enamine,ochem,butina_0.4,butina_0.6,all model=ensemble_melting
  - task=melting_point train=butina_0.6 model=ensemble_melting featurizer=[rdkit,ecfp_counts,graph,dft]
  - task=melting_point,melting_open model=multitask,shipped_melting_point
  - task=melting_point model=ensemble_melting_pretrained
