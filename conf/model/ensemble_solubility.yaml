# The adapted network and two boosted models, stacked. Uses outside data.
_target_: bench.baselines.models.ensemble.Ensemble
about:
  title: Stack for solubility
  summary: >-
    The adapted pretrained network and two LightGBM models, averaged with learned weights. The
    weights come from training rows that neither the members nor the network saw.
aim_at_trusted: true
folds: 5
max_held_out: 2000
metric: ${oc.select:task.metric,rmse}
features:
  pretrained:
    _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
    networks: null
    neutral_parent: false
  rdkit:
    _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
members:
  multitask:
    model:
      _target_: bench.baselines.models.multitask.Multitask
      metric: ${oc.select:task.metric,rmse}
    features: [pretrained]
  lightgbm:
    model: &trees
      _target_: bench.baselines.models.boosting.LightGBM
      n_estimators: 300
      num_leaves: 31
      colsample_bytree: 0.2
    refit: false
  lightgbm_on_descriptors:
    model: *trees
    features: [rdkit]
    refit: false
