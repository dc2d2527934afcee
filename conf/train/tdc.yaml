# TDC's training and validation rows of AqSolDB: 7,985 aqueous solubilities.
name: tdc
label: TDC (AqSolDB)
tasks: [solubility_tdc]
rows: {_target_: bench.tasks.solubility_tdc.load_split, part: train}
overlap_allowed: true
