# The general solubility equation. Uses the supplied melting point.
_target_: bench.baselines.models.gse.GeneralSolubilityEquation
about:
  title: General solubility equation
  summary: >-
    Jain and Yalkowsky's fixed equation in logP and melting point. It learns nothing, and needs a
    melting point for each molecule.
features:
  esol:
    _target_: bench.baselines.featurizers.esol_terms.EsolTerms
  supplied:
    _target_: bench.baselines.featurizers.supplied.SuppliedMeltingPoint
