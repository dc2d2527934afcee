# Acidic and basic groups, with a typical pKa for each class.
acid_base:
  _target_: bench.baselines.featurizers.acid_base.AcidBase
