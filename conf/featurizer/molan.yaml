# The 108 RDKit descriptors that MOLAN calls "Features".
molan:
  _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
  about:
    title: MOLAN's descriptors
    summary: >-
      The 108 RDKit descriptors that Sivaraman et al. 2020 chose. They need only the 2D structure.
  selection: molan
