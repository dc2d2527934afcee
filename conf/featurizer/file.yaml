# Descriptors computed elsewhere, joined by id: featurizer.file.path=FILE.
file:
  _target_: bench.baselines.featurizers.descriptor_file.DescriptorFile
  about:
    title: Descriptors from a file
    summary: >-
      Descriptors that you computed elsewhere, such as in MOE. They are joined to the molecules by
      id.
  path: null
  # Numeric columns that are no descriptors, such as the measured value.
  ignore: []
  # As the reading flags of the other commands.
  id: null
  smiles: null
  sheet: null
  decimal: null
  encoding: null
