# The adapted network and a Gaussian process, stacked. Uses outside data.
_target_: bench.baselines.models.ensemble.Ensemble
about:
  title: Stack for melting point, pretrained
  summary: >-
    The adapted pretrained network and a Gaussian process on descriptors and fingerprints, averaged
    with learned weights. The weights come from training rows that the network did not see.
requires: deep
max_held_out: 4000
metric: ${oc.select:task.metric,rmse}
features:
  pretrained:
    _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
    networks: null
    neutral_parent: false
  rdkit:
    _target_: bench.baselines.featurizers.rdkit_descriptors.RDKitDescriptors
  ecfp_counts:
    _target_: bench.baselines.featurizers.ecfp.ECFP
    radius: 2
    bits: 2048
    counts: true
members:
  multitask:
    model:
      _target_: bench.baselines.models.multitask.Multitask
      metric: ${oc.select:task.metric,rmse}
    features: [pretrained]
  gpr:
    model:
      _target_: bench.baselines.models.gpr.GPR
      robust: true
    features: [rdkit, ecfp_counts]
