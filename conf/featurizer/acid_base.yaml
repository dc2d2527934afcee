# Acidic and basic groups, with a typical pKa for each class.
acid_base:
  _target_: bench.baselines.featurizers.acid_base.AcidBase
  about:
    title: Acids and bases
    summary: >-
      Counts of acidic and basic groups, with a typical pKa for each class. They tell a model how a
      molecule ionises.
