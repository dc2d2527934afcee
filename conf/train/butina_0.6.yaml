# The published low-bias split at a cutoff of 0.6: 22,977 and 10,430 molecules.
name: butina_0.6
label: Butina 0.6
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: butina_0.6, part: train}
overlap_allowed: true
test:
  name: butina_0.6_test
  label: Butina 0.6 test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: butina_0.6, part: test}
