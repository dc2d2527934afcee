# D2999 rebuilt, filled up to 5,697 with molecules of AqSolDB that do not ionise.
name: d5697
label: D5697 rebuilt
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.load_rebuilt, name: d5697}
log: {_target_: bench.tasks.solubility.rebuilt_log, name: d5697}
replicates: {_target_: bench.tasks.solubility.replicates, name: d5697}
