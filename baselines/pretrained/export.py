"""From trained networks to the files that ONNX Runtime reads."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from .graphs import Batch, Graph, batch
from .heads import HEADS, PUBLISHED
from .network import Network
from .training import Targets, output_of

_SMALLEST_TO_HALVE = 1000  # values; the few in biases and ties keep their precision


class Published(nn.Module):
    """A network that gives the heads, some further targets, and its part of the embedding."""

    def __init__(self, network: Network, targets: Targets, centre: Tensor, axes: Tensor) -> None:
        super().__init__()
        self.network, self.centre, self.axes = network, nn.Buffer(centre), nn.Buffer(axes)
        names = list(PUBLISHED.values())
        self.chosen = [targets.names.index(name) - len(HEADS) for name in names]
        self.offset, self.factor = (
            nn.Buffer(torch.tensor(each[names].to_numpy(np.float32)))
            for each in (targets.centre, targets.spread)
        )

    def forward(self, *inputs: Tensor) -> Tensor:
        values, further, _, embedding = self.network(*inputs)
        further = self.offset + self.factor * further[:, self.chosen]
        return torch.cat([values, further, (embedding - self.centre) @ self.axes], dim=1)


@torch.no_grad()
def published(
    networks: Sequence[Network], targets: Targets, sample: Sequence[Graph], size: int
) -> list[Published]:
    """The mean of their embeddings is `size` principal components of all networks' last layers."""
    states = [output_of(network, sample, 3) for network in networks]
    joined = torch.cat([state - state.mean(0) for state in states], dim=1)
    variances, axes = torch.linalg.eigh(joined.T @ joined / len(joined))
    axes = axes[:, -size:].flip(1) * len(networks) / variances[-size:].mean().sqrt()
    parts = axes.split([state.shape[1] for state in states])
    return [
        Published(network, targets, state.mean(0), part.contiguous()).eval()
        for network, state, part in zip(networks, states, parts, strict=True)
    ]


def _halve(model: onnx.ModelProto) -> None:
    """Store matrices in 16 bits. ONNX Runtime widens them once, as it loads them."""
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= _SMALLEST_TO_HALVE:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)


@torch.no_grad()
def to_onnx(network: Published, example: Sequence[Graph]) -> bytes:
    axes = {
        "atoms": {0: "atoms"},
        "neighbours": {0: "atoms", 1: "most_neighbours"},
        "members": {0: "molecules", 1: "most_atoms"},
        "owners": {0: "atoms"},
        "values": {0: "molecules"},
    }
    file = io.BytesIO()
    # The tracing exporter: the newer one needs onnxscript, and writes source paths into the file.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, batch(example))),
            file,
            input_names=list(Batch._fields),
            output_names=["values"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    _halve(model)
    return bytes(model.SerializeToString())
