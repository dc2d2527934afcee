# RDKit's 2D descriptors.
rdkit:
  _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
  about:
    title: RDKit descriptors
    summary: >-
      About 200 numbers computed from the 2D structure, such as logP, polar surface area and counts
      of groups. They are the usual first choice.
