# A frozen 70% of Bradley's Open Notebook melting points.
name: open_notebook
label: Open Notebook
tasks: [melting_open]
rows: {_target_: bench.tasks.melting_open.load_split, part: train, version: 2}
log: {_target_: bench.tasks.melting_open.curation.log}
