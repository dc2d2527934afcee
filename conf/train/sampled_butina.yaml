# The training molecules of `all` that Butina sampling keeps, with its whole test set.
name: sampled_butina
label: Butina sample of All
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.sampled.butina_sample, version: 2}
test:
  name: all_test
  label: All test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: all, part: test}
