# The presets of `bench generate`, and what it takes from the rest of the harness.
presets:
  small:
    embedding: 32
    encoder_units: 128
    encoder_dropout: 0.0
    latent: 32
    decoder_units: 256
    decoder_layers: 1
    decoder_dropout: 0.0
    head_units: 128
    max_tokens: 80
    epochs: 18
    epoch_size: 30000
    unlabelled_ratio: 0.5
    batch_size: 64
    learning_rate: 5.0e-3
    final_learning_rate: 1.0e-5
    learning_rate_cycle: 1000 # a cycle is cut to the training, so there is one
    kl_weight: 0.3
    kl_cycles: 3
    property_weight: 10.0
    property_ramp: 0.1
  # Section 2.8 of Sivaraman et al. 2020. Values that it does not give are marked as ours.
  paper:
    embedding: 64 # ours
    encoder_units: 256
    encoder_dropout: 0.25
    latent: 287
    decoder_units: 681
    decoder_layers: 3
    decoder_dropout: 0.25
    head_units: 256 # ours
    max_tokens: 120 # ours
    epochs: 45 # ours
    epoch_size: 1000000
    unlabelled_ratio: 20
    batch_size: 256 # ours
    learning_rate: 1.0e-2
    final_learning_rate: 1.0e-7
    learning_rate_cycle: 15
    kl_weight: 0.3 # ours
    kl_cycles: 3 # ours
    property_weight: 1.0
    property_ramp: 1.0

unlabelled:
  _target_: bench.tasks.melting_open.unlabelled_smiles

# The run that judges the samples, as overrides of `bench run`.
judge: [featurizer=rdkit, model=lightgbm]
