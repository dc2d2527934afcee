# Intrinsic solubility of 300 molecules, rebuilt from the sources of Conn et al. 2023.
name: d300
label: D300 rebuilt
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.load_rebuilt, name: d300}
log: {_target_: bench.tasks.solubility.rebuilt_log, name: d300}
replicates: {_target_: bench.tasks.solubility.replicates, name: d300}
