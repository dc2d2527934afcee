"""Fitting one network, epoch by epoch. An interrupted fit goes on from its last whole epoch."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from bench.contracts import Diverged
from bench.features import Array
from bench.runtime.storage import whole_file

from .graphs import Graph, batch
from .heads import CORE, FAMILIES, HEADS, Head
from .network import Network

log = logging.getLogger(__name__)
_ATOM_STEP = 128  # oneDNN compiles a kernel for each shape, so batches come in few shapes
_WARM_UP = 150


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    epochs: int = 16
    width: int = 160
    depth: int = 6
    dropout: float = 0.1
    batch_size: int = 256
    learning_rate: float = 4e-3
    weight_decay: float = 0.15
    tie: float = 0.1  # the cost of a source's squared departure from the physical relations
    taught: float = 0.0  # the weight of the earlier networks' mean, as a label of every head


class Targets:
    """Each label as the lowest and highest value that it allows, so that a bound is a range."""

    def __init__(self, low: pd.DataFrame, high: pd.DataFrame) -> None:
        further = [name for name in low if name not in HEADS]
        families = [name.partition(":")[0] for name in further]
        exact = low[further].where(low[further] == high[further])
        self.centre = pd.concat([pd.Series(0.0, list(HEADS)), exact.mean()])
        self.spread = pd.concat([pd.Series(1.0, list(HEADS)), exact.std().fillna(1).clip(1e-6)])
        self.names, self.further = list(self.centre.index), len(further)
        heads = [*HEADS.values()]
        heads += [Head(name, FAMILIES[name] / families.count(name)) for name in families]
        self.weight, self.quadratic, self.scale = torch.tensor(
            [(head.weight, head.quadratic, head.scale) for head in heads]
        ).T
        self.low, self.high = self._scaled(low, -np.inf), self._scaled(high, np.inf)

    def _scaled(self, table: pd.DataFrame, absent: float) -> torch.Tensor:
        scaled = (table.reindex(columns=self.names) - self.centre) / self.spread
        return torch.tensor(scaled.fillna(absent).to_numpy(np.float32))

    def cost(self, errors: torch.Tensor) -> torch.Tensor:
        """The weighted Huber loss of errors in the first so many targets."""
        used = slice(errors.shape[1])
        scaled = errors / self.scale[used] / self.quadratic[used]
        sizes = functional.smooth_l1_loss(scaled, torch.zeros_like(scaled), reduction="none")
        return (sizes * self.quadratic[used] * self.weight[used]).sum() / len(errors)

    def loss(self, outputs: Sequence[torch.Tensor], rows: Array, tie: float) -> torch.Tensor:
        values, further, departures = (output[: len(rows)] for output in outputs[:3])
        predicted, low, high = torch.cat([values, further], dim=1), self.low[rows], self.high[rows]
        tied = slice(len(CORE), len(HEADS))
        measured = low[:, tied].isfinite() | high[:, tied].isfinite()
        untied = (departures.square() * measured * self.weight[tied]).sum()
        return self.cost(predicted - predicted.detach().clamp(low, high)) + tie * untied / len(rows)


def _inputs(graphs: list[Graph]) -> list[torch.Tensor]:
    spare = _ATOM_STEP - sum(each.size for each in graphs) % _ATOM_STEP
    filler = Graph(graphs[0].atoms[:7] * spare, b"")
    return [torch.from_numpy(array) for array in batch([*graphs, filler])]


def _optimisers(network: Network, settings: Settings) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, where it needs far fewer steps than Adam."""
    matrices: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for name, parameter in network.named_parameters():
        hidden = parameter.ndim == 2 and not name.startswith(("embed", "sites", "heads", "ties"))
        (matrices if hidden else others).append(parameter)
    rate, decay = settings.learning_rate, settings.weight_decay
    return [
        torch.optim.Muon(matrices, rate, decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate / 2, betas=(0.9, 0.99), weight_decay=0, fused=True),
    ]


@torch.no_grad()
def output_of(network: Network, graphs: Sequence[Graph], which: int) -> torch.Tensor:
    parts = (batch(graphs[start : start + 32]) for start in range(0, len(graphs), 32))
    return torch.cat([network(*map(torch.from_numpy, part))[which] for part in parts])


def fit(
    graphs: Sequence[Graph],
    targets: Targets,
    settings: Settings,
    checkpoint: Path,
    earlier: Sequence[Network] = (),
) -> Network:
    torch.manual_seed(settings.seed)
    network = Network(targets.further, settings.width, settings.depth, settings.dropout)
    optimisers = _optimisers(network, settings)
    parts, done = [network, *optimisers], 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    if settings.taught and done < settings.epochs:
        lessons = torch.stack([output_of(each, graphs, 0) for each in earlier]).mean(0)
    steps = max(len(graphs) // settings.batch_size, 1)
    # Elsewhere bfloat16 is emulated, and slower than float32.
    fast = torch.cpu._is_avx512_bf16_supported()
    for epoch in range(done, settings.epochs):
        started, total = time.process_time(), 0.0
        random = np.random.default_rng([settings.seed, epoch])
        torch.manual_seed(random.integers(2**32))
        order = random.permutation(len(graphs))[: steps * settings.batch_size]
        for step, rows in enumerate(np.split(order, steps), epoch * steps):
            share = min((step + 1) / _WARM_UP, 1, 1.25 * (1 - step / (steps * settings.epochs)))
            with torch.autocast("cpu", torch.bfloat16, enabled=fast):
                outputs = network(*_inputs([graphs[row] for row in rows]))
            loss = targets.loss(outputs, rows, settings.tie)
            if settings.taught:
                loss = loss + settings.taught * targets.cost(
                    outputs[0][: len(rows)] - lessons[rows]
                )
            network.zero_grad()
            loss.backward()
            if not torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0).isfinite():
                raise Diverged(f"Pretraining gave values that are not finite in epoch {epoch + 1}")
            for optimiser, factor in zip(optimisers, (1, 0.5), strict=True):
                optimiser.param_groups[0]["lr"] = settings.learning_rate * share * factor
                optimiser.step()
            total += loss.item()
        with whole_file(checkpoint) as draft:
            torch.save((epoch + 1, [part.state_dict() for part in parts]), draft)
        seconds = time.process_time() - started
        log.info("Epoch %d: loss %.4f, %.0f CPU seconds", epoch + 1, total / steps, seconds)
    network.eval()
    return network
