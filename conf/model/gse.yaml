# The general solubility equation. Uses the supplied melting point.
_target_: bench.baselines.models.gse.GeneralSolubilityEquation
features:
  esol:
    _target_: bench.baselines.featurizers.esol_terms.EsolTerms
  supplied:
    _target_: bench.baselines.featurizers.supplied.SuppliedMeltingPoint
