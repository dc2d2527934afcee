# The published training set of Fang et al. 2023: 1,738 solubilities at pH 6.8.
name: biogen
label: Biogen
tasks: [solubility_biogen]
rows: {_target_: bench.tasks.solubility_biogen.load_split, part: train}
overlap_allowed: true
