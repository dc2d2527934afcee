# RDKit's 2D descriptors.
rdkit:
  _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
