# Mordred's 2D descriptors.
mordred:
  _target_: bench.baselines.featurizers.mordred_descriptors.featurizer.Mordred
