# The published low-bias split at a cutoff of 0.4: 4,750 and 2,274 molecules.
name: butina_0.4
label: Butina 0.4
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: butina_0.4, part: train}
overlap_allowed: true
test:
  name: butina_0.4_test
  label: Butina 0.4 test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: butina_0.4, part: test}
