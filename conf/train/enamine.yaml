# Enamine's 22,381 melting points, in a frozen 70/30 split.
name: enamine
label: Enamine
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: enamine, part: train}
test:
  name: enamine_test
  label: Enamine test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: enamine, part: test}
