# A frozen 70% of Bradley's Open Notebook melting points.
name: open_notebook
label: Open Notebook
tasks: [melting_open]
rows: {_target_: bench.tasks.melting_open.load_split, part: train}
log: {_target_: bench.tasks.melting_open.curation.log}
