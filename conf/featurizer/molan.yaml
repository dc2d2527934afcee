# The 108 RDKit descriptors that MOLAN calls "Features".
molan:
  _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
  selection: molan
