# Mordred's 2D descriptors.
mordred:
  _target_: bench.baselines.featurizers.mordred_descriptors.featurizer.Mordred
  about:
    title: Mordred descriptors
    summary: >-
      About 1,600 numbers computed from the 2D structure by Mordred's definitions. Many describe the
      molecule's topology.
