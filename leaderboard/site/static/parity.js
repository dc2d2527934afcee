// Shows the molecule under the pointer, or the one that the arrow keys have reached.
const parity = document.getElementById("parity");
const REACH = 16;
const parityData = Promise.all([load(`entries/${parity.dataset.entry}`), loadMolecules(parity.dataset.board)]);

offerFigure(parity.nextElementSibling, async () => {
  const [entry, { measured, relations }] = await parityData;
  const name = `parity-${parity.dataset.entry}-${parity.dataset.board}`;
  return [name, scatterFigure(entry.parity, measured, entry.predicted, relations)];
});

parityData.then(([{ predicted, errors, parity: { x: { ticks } } }, { measured, describe }]) => {
  const plot = parity.querySelector("svg");
  const [left, top, side] = parity.dataset.square.split(" ").map(Number);
  const along = (value) => (side * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const points = measured.map((value, at) => [left + along(value), top + side - along(predicted[at])]);
  const worstFirst = largestFirst(errors);
  const ring = plot.appendChild(svgElement("circle", { class: "picked" }));
  const card = parity.appendChild(element("div", { role: "status" })).appendChild(element("div", { className: "hover-card", hidden: true }));
  let picked = -1;

  function pick(at) {
    if (at === picked) return;
    picked = at;
    card.hidden = at < 0;
    ring.setAttribute("r", at < 0 ? 0 : 6);
    if (at < 0) return;
    ring.setAttribute("cx", points[at][0]);
    ring.setAttribute("cy", points[at][1]);
    describe(card, at, { predicted: predicted[at] });
    // In an empty corner of the plot, on the other side of the diagonal from the point.
    card.style.inset = predicted[at] > measured[at] ? "auto 5% 22% auto" : "4% auto auto 15%";
  }

  function pickNearest(event) {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM().inverse());
    let [nearest, least] = [-1, REACH];
    points.forEach(([x, y], at) => {
      const distance = Math.hypot(x - pointer.x, y - pointer.y);
      if (distance < least) [nearest, least] = [at, distance];
    });
    pick(nearest);
  }

  plot.addEventListener("pointermove", pickNearest);
  plot.addEventListener("pointerdown", pickNearest);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && pick(-1));
  plot.addEventListener("blur", () => pick(-1));
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Escape") pick(-1);
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    pick(worstFirst[Math.min(Math.max(worstFirst.indexOf(picked) + step, 0), points.length - 1)]);
  });
  plot.tabIndex = 0;
});
