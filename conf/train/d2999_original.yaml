# D2999 from the table of Conn et al. 2023, less any test compound. Untried on the real file.
name: d2999_original
label: D2999 original
tasks: [solubility_tight, solubility_loose]
rows: {_target_: bench.tasks.solubility.original.load, name: D2999}
log: {_target_: bench.tasks.solubility.original.log, name: D2999}
