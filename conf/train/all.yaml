# All 47,382 melting points, in a frozen 70/30 split.
name: all
label: All
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: all, part: train, version: 2}
test:
  name: all_test
  label: All test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: all, part: test}
