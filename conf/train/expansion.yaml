# The challenge's training set: 5,128 kinetic solubilities, most with logD.
name: expansion
label: Expansion
tasks: [solubility_expansion]
rows: {_target_: bench.tasks.solubility_expansion.load_split, part: train}
overlap_allowed: true
