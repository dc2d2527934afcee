// Shows the molecule under the pointer, or the one that the arrow keys have reached.
const figure = document.getElementById("parity");
const plot = figure.querySelector("svg");
const { names, smiles, measured } = window.MOLECULES;
const predicted = figure.dataset.predicted.split(",").map(Number);
const points = [...plot.querySelectorAll(".cloud")].flatMap((layer) =>
  [...layer.getAttribute("d").matchAll(/M(\S+) (\S+?)h/g)].map(([, x, y]) => [Number(x), Number(y)]),
);
const error = (at) => Math.abs(predicted[at] - measured[at]);
const worstFirst = [...points.keys()].sort((a, b) => error(b) - error(a));
const REACH = 16;

const svgElement = (name) => document.createElementNS(plot.namespaceURI, name);
const ring = svgElement("circle");
ring.classList.add("picked");
plot.append(ring);
const card = Object.assign(document.createElement("div"), { className: "hover-card", hidden: true });
const announcer = Object.assign(document.createElement("div"), { role: "status" });
announcer.append(card);
figure.append(announcer);
let picked = -1;

function structure(text) {
  const drawing = svgElement("svg");
  drawing.classList.add("structure");
  drawing.setAttribute("aria-hidden", "true");
  try {
    new SmilesDrawer.SvgDrawer({ compactDrawing: false, bondThickness: 1.4 }).draw(SmilesDrawer.Parser.parse(text), drawing, "light");
    return drawing;
  } catch {
    // RDKit reads some SMILES that this library does not.
    return Object.assign(document.createElement("small"), { textContent: text });
  }
}

// The library leaves a square around the molecule, which would make a long one tiny.
function crop(drawing) {
  const { x, y, width, height } = drawing.getBBox();
  const margin = Math.max(10, (160 - width) / 2);
  drawing.setAttribute("viewBox", [x - margin, y - 10, width + 2 * margin, height + 20].join(" "));
}

function pick(at) {
  if (at === picked) return;
  picked = at;
  card.hidden = at < 0;
  ring.setAttribute("r", at < 0 ? 0 : 6);
  if (at < 0) return;
  const [x, y] = points[at];
  ring.setAttribute("cx", x);
  ring.setAttribute("cy", y);
  const line = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const number = (values) => values[at].toFixed(figure.dataset.decimals);
  const drawing = structure(smiles[at]);
  card.replaceChildren(
    drawing,
    line("b", names[at]),
    line("small", `measured ${number(measured)}`),
    line("small", `predicted ${number(predicted)}`),
  );
  if (drawing.getBBox) crop(drawing);
  // In an empty corner of the plot, on the other side of the diagonal from the point.
  card.style.inset = predicted[at] > measured[at] ? "auto 5% 19% auto" : "4% auto auto 15%";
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

plot.tabIndex = 0;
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
figure.querySelector("figcaption").hidden = false;
