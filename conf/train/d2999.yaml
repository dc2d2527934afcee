# Intrinsic solubility of 2,999 molecules, rebuilt from the sources of Conn et al. 2023.
name: d2999
label: D2999 rebuilt
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.load_rebuilt, name: d2999}
log: {_target_: bench.tasks.solubility.rebuilt_log, name: d2999}
replicates: {_target_: bench.tasks.solubility.replicates, name: d2999}
