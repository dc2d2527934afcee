# A random sample of `all`, as large as `sampled_butina`, with the same test set.
name: sampled_random
label: Random sample of All
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.sampled.random_sample, version: 2}
test:
  name: all_test
  label: All test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: all, part: test}
