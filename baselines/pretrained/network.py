"""The one definition of the network."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .graphs import ATOM_FEATURES
from .heads import CORE, DISTRIBUTIONS, SOLUBILITIES

_LN10 = math.log(10)
_TYPICAL_ATOMS = 25
_TYPICAL = {"intrinsic": -3.5, "logp": 2.5, "melting_point": 400.0}


def _rows_summed(x: Tensor, table: Tensor) -> Tensor:
    padded = functional.pad(x, (0, 0, 0, 1))
    if torch.onnx.is_in_onnx_export():
        return padded[table].sum(1)  # ONNX has no embedding bag
    return functional.embedding_bag(table, padded, mode="sum")


class _Sum(torch.autograd.Function):
    """Given the transposed table, the gradient is a sum of rows too, and needs no scatter."""

    @staticmethod
    def forward(context: Any, x: Tensor, table: Tensor, transposed: Tensor) -> Tensor:
        context.transposed = transposed
        return _rows_summed(x, table)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _rows_summed(gradient, context.transposed), None, None


def _sum(x: Tensor, table: Tensor, transposed: Tensor) -> Tensor:
    return _Sum.apply(x, table, transposed) if x.requires_grad else _rows_summed(x, table)


def _log_one_plus(*logarithms: Tensor) -> Tensor:
    """log10(1 + the sum of the terms), from their logarithms."""
    terms = torch.stack([torch.zeros_like(logarithms[0]), *logarithms])
    return torch.logsumexp(terms * _LN10, 0) / _LN10


def _at_most(x: Tensor, limit: Tensor | float, sharpness: Tensor | float = 2.0) -> Tensor:
    return x - functional.softplus(sharpness * (x - limit)) / sharpness


class Ties(nn.Module):
    """Each source's value from intrinsic solubility, logP and pKa, and its own departure.

    The ions of an acid or base dissolve beside the neutral form: as Henderson and Hasselbalch say
    in a buffer, and as far as the compound shifts the pH in pure water. How much of either a
    source shows is learned. So the thousands of buffered values inform the intrinsic one.
    """

    def __init__(self) -> None:
        super().__init__()
        heads = SOLUBILITIES.values()
        buffered = torch.tensor([float(head.ph is not None) for head in heads])
        self.buffered = nn.Buffer(buffered)
        self.ph = nn.Buffer(torch.tensor([head.ph or 7.0 for head in heads]))
        self.limited = nn.Buffer(torch.tensor([head.limited for head in heads]))
        self.of_buffer = nn.Parameter(0.1 + 0.5 * buffered)
        self.of_water = nn.Parameter(0.7 * (1 - buffered))
        self.slope = nn.Parameter(torch.zeros(len(heads)))
        self.offset = nn.Parameter(torch.zeros(len(heads)))
        self.limits = nn.Parameter(torch.tensor([[-7.0], [-3.2]]).repeat(1, len(heads)))
        self.log_sharpness = nn.Parameter(torch.full((len(heads),), 0.7))

    def forward(self, core: Tensor, departures: Tensor) -> Tensor:
        intrinsic, logp, _, acid, base = core.split(1, dim=1)
        own, own_logd = departures.split([len(SOLUBILITIES), len(DISTRIBUTIONS)], dim=1)
        # Salts precipitate and ion pairs partition, so ionising gains about four decades at most.
        in_buffer = _at_most(_log_one_plus(self.ph - acid, base - self.ph), 4.0)
        in_water = _log_one_plus((-acid - intrinsic) / 2, (base - 14 - intrinsic) / 2)
        value = intrinsic + self.of_buffer * in_buffer + self.of_water * in_water + own
        # Values in pure water keep the intrinsic scale: they are what fixes it.
        value = value + self.buffered * (self.offset + self.slope * (value + 4.5))
        sharpness = self.log_sharpness.exp()
        within = _at_most(-_at_most(-value, -self.limits[0], sharpness), self.limits[1], sharpness)
        logd = logp - _at_most(_log_one_plus(7.4 - acid, base - 7.4), 3.5) + own_logd
        return torch.cat([core, torch.where(self.limited, within, value), logd], dim=1)


class Network(nn.Module):
    """Residual message passing, with the whole molecule's mean fed back to its atoms halfway."""

    def __init__(self, further: int, width: int, depth: int, dropout: float = 0.0) -> None:
        super().__init__()
        pooled, hidden = 256, 384
        self.embed = nn.Linear(ATOM_FEATURES, width)
        nn.init.normal_(self.embed.weight, std=0.3)
        self.mix = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(depth))
        self.update = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(depth))
        self.context = nn.Sequential(nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width))
        self.widen = nn.Linear(width, pooled)
        self.read = nn.Linear(2 * pooled + 3, hidden)
        self.refine = nn.Sequential(
            nn.SiLU(),
            nn.Dropout(dropout),
            nn.Linear(hidden, hidden),
            nn.SiLU(),
            nn.Dropout(dropout),
        )
        self.dropout = nn.Dropout(dropout)
        self.sizes = [len(_TYPICAL), len(SOLUBILITIES) + len(DISTRIBUTIONS), further]
        self.sites = nn.Linear(width, 2)
        # The heads see the plain sum over atoms too, which goes on growing with a molecule.
        self.heads = nn.Linear(hidden + pooled, sum(self.sizes))
        nn.init.zeros_(self.heads.weight)
        self.typical = nn.Buffer(torch.tensor(list(_TYPICAL.values())))
        self.spread = nn.Buffer(torch.tensor([2 * CORE[name].scale for name in _TYPICAL]))
        self.ties = Ties()

    def forward(
        self, atoms: Tensor, neighbours: Tensor, members: Tensor, owners: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The values of `HEADS`, the further targets, the sources' departures, the embedding."""

        def total(x: Tensor) -> Tensor:
            return _sum(x, members, owners[:, None])

        count = (members < atoms.shape[0]).sum(1, keepdim=True).float()
        state = self.embed(atoms)
        shape = (self.embed.out_features,)
        for layer, (mix, update) in enumerate(zip(self.mix, self.update, strict=True)):
            x = functional.layer_norm(state, shape)
            if layer == len(self.mix) // 2:
                state = state + _sum(self.context(total(x) / count), owners[:, None], members)
            around = _sum(x, neighbours, neighbours)
            state = state + update(mix(torch.cat([x, around], dim=1)).relu_())
        x = functional.layer_norm(state, shape)
        # Each atom has an acid and a base constant, and the molecule's is their sum.
        constants = torch.exp(_LN10 * (3 * self.sites(x).float()).clamp(-20, 20))
        strength = torch.log(total(constants)) / _LN10
        summed = total(self.widen(x).relu_()).float()
        extensive, mean = summed / _TYPICAL_ATOMS, summed / count
        whole = torch.cat([extensive, mean, strength / 4, torch.log(count / _TYPICAL_ATOMS)], dim=1)
        first = self.read(self.dropout(whole))
        hidden = (first + self.refine(first)).float()
        with torch.autocast("cpu", enabled=False):
            outputs = self.heads(torch.cat([hidden, extensive], dim=1))
            core, departures, further = outputs.split(self.sizes, dim=1)
            pka = torch.stack([12 - strength[:, 0], 2 + strength[:, 1]], dim=1)
            core = torch.cat([self.typical + self.spread * core, pka], dim=1)
            values = self.ties(core, departures)
        return values, further, departures, torch.cat([hidden, mean], dim=1)
