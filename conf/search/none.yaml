# The values in the model's YAML, untuned.
name: none
