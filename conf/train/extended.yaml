# D5697 rebuilt, and what AqSolDB, AqSolDBc and OChem add. Not all values are intrinsic.
name: extended
label: Extended
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.load_rebuilt, name: extended}
log: {_target_: bench.tasks.solubility.rebuilt_log, name: extended}
replicates: {_target_: bench.tasks.solubility.replicates, name: extended}
