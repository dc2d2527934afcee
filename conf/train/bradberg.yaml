# Bradley's and Bergström's 3,161 melting points, in a frozen 70/30 split.
name: bradberg
label: BradBerg
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: bradberg, part: train}
test:
  name: bradberg_test
  label: BradBerg test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: bradberg, part: test}
