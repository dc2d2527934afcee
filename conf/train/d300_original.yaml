# D300 from the table of Conn et al. 2023, less any test compound. Untried on the real file.
name: d300_original
label: D300 original
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.original.load, name: D300}
log: {_target_: bench.tasks.solubility.original.log, name: D300}
