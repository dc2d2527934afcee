# A stack chosen by cross-validation on the trusted rows of `extended`: see docs/ensemble.md.
_target_: bench.baselines.models.ensemble.Ensemble
requires: deep
only_for: [solubility_tight, solubility_loose]
aim_at_trusted: true
folds: 5
features:
  rdkit:
    _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
  ecfp_counts:
    _target_: bench.baselines.featurizers.ecfp.ECFP
    radius: 2
    bits: 2048
    counts: true
  acid_base:
    _target_: bench.baselines.featurizers.acid_base.AcidBase
  graph:
    _target_: bench.baselines.featurizers.graph.GraphFeaturizer
  learned:
    _target_: bench.baselines.featurizers.learned.LearnedProperties
    _recursive_: false
    molecules:
      _target_: bench.tasks.solubility.exclusion.without_test_compounds
      rows: {_target_: bench.tasks.melting_point.load_all}
    quantum: {_target_: bench.tasks.melting_point.dft.load}
members:
  gpr:
    model:
      _target_: bench.baselines.models.gpr.GPR
      noise_by_source: true
  lightgbm:
    model: &trees
      _target_: bench.baselines.models.boosting.LightGBM
      n_estimators: 600
      num_leaves: 31
    features: &tables [rdkit, acid_base, learned]
    # Only the Gaussian process gains from values that may not be intrinsic.
    without_sources: &not_intrinsic [aqsoldbc, aqsoldb_ionisable, ochem, salt]
  lightgbm_on_trend:
    model:
      _target_: bench.baselines.models.trend.OnTrend
      model: *trees
      columns: ["rdkit:MolLogP", "learned:melting_point"]
    features: *tables
    without_sources: *not_intrinsic
  mpnn:
    model:
      _target_: bench.baselines.models.mpnn.MPNN
      loss: mae
      batch_size: 50
      patience: 5
      validation_fraction: 0.05
    without_sources: *not_intrinsic
    refit: false
