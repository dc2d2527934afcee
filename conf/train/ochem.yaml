# OCHEM's 21,840 melting points, in a frozen 70/30 split.
name: ochem
label: OCHEM
tasks: [melting_point]
rows: {_target_: bench.tasks.melting_point.load_split, name: ochem, part: train, version: 2}
test:
  name: ochem_test
  label: OCHEM test set
  rows: {_target_: bench.tasks.melting_point.load_split, name: ochem, part: test}
