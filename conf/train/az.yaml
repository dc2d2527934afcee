# A frozen 70% of AstraZeneca's solubilities at pH 7.4: 1,234 molecules.
name: az
label: AstraZeneca
tasks: [solubility_az]
rows: {_target_: bench.tasks.solubility_az.load_split, part: train}
