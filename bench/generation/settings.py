"""The sizes of the autoencoder and the schedule of its training."""

from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from bench.runtime import limits

Dropout = Annotated[float, Field(ge=0, lt=1)]


class Settings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    embedding: PositiveInt
    encoder_units: PositiveInt
    encoder_dropout: Dropout
    latent: Annotated[int, Field(ge=2)]
    decoder_units: PositiveInt
    decoder_layers: PositiveInt
    decoder_dropout: Dropout
    head_units: PositiveInt
    max_tokens: PositiveInt  # longer molecules are not trained on

    epochs: PositiveInt
    epoch_size: PositiveInt  # molecules, at most
    unlabelled_ratio: NonNegativeFloat  # unlabelled molecules for each labelled one
    batch_size: PositiveInt
    learning_rate: PositiveFloat  # at the start of a cycle
    final_learning_rate: PositiveFloat  # at its end
    learning_rate_cycle: PositiveInt  # epochs
    kl_weight: NonNegativeFloat  # at the top of a cycle
    kl_cycles: PositiveInt
    property_weight: PositiveFloat
    property_ramp: Annotated[float, Field(gt=0, le=1)]  # share of the training

    def require_memory(self) -> None:
        """Roughly: Adam's copies of the weights, and what each step keeps for its gradient."""
        layers = [self.encoder_units, *[self.decoder_units] * self.decoder_layers]
        inputs = self.embedding + self.latent
        weights = sum(3 * units * (2 * units + inputs) for units in layers)
        weights += self.head_units * (self.head_units + self.latent)
        kept = 20 * (sum(layers) + inputs) * self.batch_size * self.max_tokens
        limits.require_memory(4.0 * (5 * weights + kept), "Training this autoencoder")
