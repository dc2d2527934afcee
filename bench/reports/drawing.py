"""Molecules as SVG."""

from dataclasses import dataclass

import numpy as np
from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

from bench.chem.parse import parse_smiles
from bench.features import Array

_SIZE = (280, 200)
# The usual hues, but dark enough for white paper, and so light enough once a dark page inverts.
ELEMENT_COLOURS = {
    "N": "#2846c8",
    "O": "#c81e1e",
    "F": "#00787d",
    "P": "#aa5000",
    "S": "#826900",
    "Cl": "#147828",
    "Br": "#8c4614",
    "I": "#8c1eaa",
}
_PALETTE = {
    Chem.GetPeriodicTable().GetAtomicNumber(symbol): tuple(
        channel / 255 for channel in bytes.fromhex(colour[1:])
    )
    for symbol, colour in ELEMENT_COLOURS.items()
}


@dataclass(frozen=True)
class Drawing:
    smiles: str
    caption: str
    # One for each atom, in RDKit's order. The largest magnitude is full red (+) or blue (-).
    weights: Array | None = None

    def svg(self) -> str:
        mol = parse_smiles(self.smiles)
        canvas = rdMolDraw2D.MolDraw2DSVG(*_SIZE)
        options = canvas.drawOptions()
        options.padding = 0.05
        options.fixedBondLength = 35  # at most: a large molecule still shrinks to fit
        options.updateAtomPalette(_PALETTE)
        colours = {}
        if self.weights is not None:
            from matplotlib import colormaps  # slow to import, and the site has no weights

            options.useBWAtomPalette()  # a red oxygen would read as a weight
            options.highlightRadius = 0.45
            options.atomHighlightsAreCircles = True
            scaled = self.weights / (np.abs(self.weights).max() or 1.0)
            shades = colormaps["bwr"](0.5 + 0.3 * scaled)[:, :3]
            colours = {atom: tuple(shade) for atom, shade in enumerate(shades.tolist())}
        rdMolDraw2D.PrepareAndDrawMolecule(
            canvas,
            mol,
            highlightAtoms=list(colours),
            highlightAtomColors=colours,
            highlightBonds=[],
        )
        canvas.FinishDrawing()
        document: str = canvas.GetDrawingText()
        return document[document.index("<svg") :]
