// A test molecule's drawing and values.
async function loadMolecules(board) {
  const [molecules, colours] = await Promise.all([
    load(`molecules/${board}`),
    load("static/elements"),
    load("static/smiles-drawer.min"),
  ]);
  const elements = Object.fromEntries(Object.entries(colours).map(([symbol, colour]) => [symbol.toUpperCase(), colour]));
  const theme = { C: "#222", H: "#222", B: "#222", SI: "#222", BACKGROUND: "#fff", ...elements };
  const text = (placed) => (molecules.log ? String(+(10 ** placed).toPrecision(3)) : placed.toFixed(molecules.decimals));

  function structure(smiles) {
    const drawing = svgElement("svg", { class: "structure", role: "img", "aria-label": smiles });
    try {
      const drawer = new SmilesDrawer.SvgDrawer({ compactDrawing: false, bondThickness: 1.2, themes: { light: theme } });
      drawer.draw(SmilesDrawer.Parser.parse(smiles.split(" ")[0]), drawing, "light");
      return drawing;
    } catch {
      // RDKit reads some SMILES that this library does not.
      return element("small", { textContent: smiles });
    }
  }

  // The library leaves a square around the molecule, which would make a long one tiny.
  function crop(drawing) {
    const { x, y, width, height } = drawing.getBBox();
    const margin = Math.max(10, (160 - width) / 2);
    drawing.setAttribute("viewBox", [x - margin, y - 10, width + 2 * margin, height + 20].join(" "));
  }

  // Fills a card that is already in the page. `predictions` gives a value for each label.
  function describe(card, at, predictions) {
    const drawing = structure(molecules.smiles[at]);
    const bound = molecules.relations[at] === "=" ? "" : `${molecules.relations[at]} `;
    const lines = [
      `measured ${bound}${text(molecules.measured[at])} ${molecules.unit}`,
      ...Object.entries(predictions).map(([label, value]) => `${label} ${text(value)}`),
    ];
    const name = element("b", { textContent: molecules.names[at] });
    card.replaceChildren(drawing, name, ...lines.map((textContent) => element("span", { textContent })));
    if (drawing.getBBox) crop(drawing);
  }
  return { ...molecules, describe };
}

const largestFirst = (sizes) => [...sizes.keys()].sort((a, b) => Math.abs(sizes[b]) - Math.abs(sizes[a]));
