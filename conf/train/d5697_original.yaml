# D5697 from the table of Conn et al. 2023, less any test compound. Untried on the real file.
name: d5697_original
label: D5697 original
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.original.load, name: D5697}
log: {_target_: bench.tasks.solubility.original.log, name: D5697}
