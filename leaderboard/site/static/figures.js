// Figures for a paper, one column wide, as SVG or PDF. leaderboard/figures.py draws the same
// descriptions with Matplotlib. Lengths are in points.
const [WIDTH, TYPE, SMALL, LINE] = [240, 7, 6, 8.5];
const PAPER = { ink: "#17211f", muted: "#55625f", rule: "#dde3e1", accent: "#0b6b63", surface: "#ffffff" };

function frame(plot, left, height) {
  const top = LINE * plot.title.length + 14;
  const bottom = top + height + 34;
  const scale = ({ ticks }, start, length) => (value) =>
    start + (length * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const figure = {
    top,
    height: bottom + LINE * plot.key.length - 4,
    x: scale(plot.x, left, WIDTH - 10 - left),
    y: plot.y && scale(plot.y, top + height, -height),
    shapes: [],
    text: (x, y, text, style) =>
      text && figure.shapes.push({ x, y, text, size: TYPE, colour: "ink", anchor: "start", ...style }),
    line: (points, colour, width, style) => figure.shapes.push({ points, colour, width, ...style }),
  };
  const { text, line, x, y } = figure;
  plot.title.forEach((words, at) => text(2, LINE * (at + 1), words));
  plot.key.forEach((words, at) => text(2, bottom + LINE * at, words, { size: SMALL, colour: "muted" }));
  plot.x.ticks.forEach((tick, at) => {
    line([[x(tick), top], [x(tick), top + height]], "rule", 0.5);
    text(x(tick), top + height + 9, plot.x.labels[at], { anchor: "middle" });
  });
  text((left + WIDTH - 10) / 2, top + height + 20, plot.x.label, { anchor: "middle" });
  plot.y?.ticks.forEach((tick, at) => {
    line([[left, y(tick)], [WIDTH - 10, y(tick)]], "rule", 0.5);
    text(left - 3.5, y(tick) + 2.5, plot.y.labels[at], { anchor: "end" });
  });
  if (plot.y) text(9, top + height / 2, plot.y.label, { anchor: "middle", upright: true });
  return figure;
}

const arrowhead = (x, y, sign) => [[-1, -1], [1, 0], [-1, 1], [-1, -1]].map(([u, v]) => [x + 2 * sign * u, y + 2 * v]);

function rankingFigure(plot) {
  const rows = plot.rows.slice(0, plot.most_rows);
  const cut = rows.length < plot.rows.length ? [`The first ${rows.length} of ${plot.rows.length}.`] : [];
  const heightOf = (row) => LINE * (row.name.length + row.notes.length) + 3;
  const height = rows.reduce((sum, row) => sum + heightOf(row), 0);
  const figure = frame({ ...plot, key: [...cut, ...plot.key] }, 130, height);
  const [least, most] = [plot.x.ticks[0], plot.x.ticks.at(-1)];
  const x = (value) => figure.x(Math.max(least, Math.min(value, most)));
  let { top } = figure;
  for (const [letter, value] of Object.entries(plot.lines)) {
    figure.line([[x(value), top], [x(value), top + height]], "muted", 0.6, { dashed: true });
    figure.text(x(value), top - 3, letter, { size: SMALL, colour: "muted", anchor: "middle" });
  }
  for (const row of rows) {
    [...row.name, ...row.notes].forEach((words, at) =>
      figure.text(2, top + LINE * (at + 1), words, at < row.name.length ? {} : { size: SMALL, colour: "muted" }),
    );
    const y = top + heightOf(row) / 2;
    figure.line(row.interval.map((end) => [x(end), y]), "accent", 1);
    if (row.value > most) figure.line(arrowhead(x(most), y, 1), "accent", 0.8);
    else figure.shapes.push({ x: x(row.value), y, radius: 2, colour: "accent", fill: row.hollow ? "surface" : "accent" });
    top += heightOf(row);
  }
  return figure;
}

function scatterFigure(plot, across, up, relations = "") {
  const figure = frame(plot, 40, WIDTH - 50);
  figure.line([[40, figure.top + WIDTH - 50], [WIDTH - 10, figure.top]], "muted", 0.6, { dashed: true });
  const [radius, opacity] = across.length > 500 ? [0.9, 0.3] : [1.8, 0.65];
  across.forEach((value, at) => {
    const [x, y, sign] = [figure.x(value), figure.y(up[at]), { "<": -1, ">": 1 }[relations[at]]];
    if (sign) figure.line(arrowhead(x, y, sign), "ink", 0.5, { opacity: 0.7 });
    else figure.shapes.push({ x, y, radius, fill: "accent", opacity });
  });
  return figure;
}

function svgElement(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  }
  return made;
}

function toSvg({ height, shapes }, paint = (name) => PAPER[name]) {
  const svg = svgElement("svg", {
    width: `${WIDTH}pt`,
    height: `${height}pt`,
    viewBox: `0 0 ${WIDTH} ${height}`,
    "font-family": "DejaVu Sans, Verdana, sans-serif",
  });
  for (const { x, y, text, points, radius, colour, opacity, ...style } of shapes) {
    const ink = colour && paint(colour);
    if (points) {
      const line = { "stroke-width": style.width, "stroke-dasharray": style.dashed && "1.8", opacity };
      const corners = points.flat().map((value) => +value.toFixed(2));
      svg.append(svgElement("polyline", { points: corners.join(" "), fill: "none", stroke: ink, ...line }));
    } else if (radius) {
      const outline = { stroke: ink, "stroke-width": ink && 0.8 };
      svg.append(svgElement("circle", { cx: x, cy: y, r: radius, fill: paint(style.fill), opacity, ...outline }));
    } else {
      const transform = style.upright && `rotate(-90 ${x} ${y})`;
      const type = { "font-size": style.size, "text-anchor": style.anchor, fill: ink, transform };
      svg.append(Object.assign(svgElement("text", { x, y, ...type }), { textContent: text }));
    }
  }
  return svg;
}

async function toPdf({ height, shapes }) {
  const [font] = await Promise.all([load("static/font"), load("static/jspdf.min")]);
  const orientation = height > WIDTH ? "portrait" : "landscape";
  const pdf = new jspdf.jsPDF({ unit: "pt", format: [WIDTH, height], orientation, compress: true, putOnlyUsedFonts: true });
  pdf.addFileToVFS("DejaVuSans.ttf", font);
  pdf.addFont("DejaVuSans.ttf", "DejaVuSans", "normal");
  pdf.setFont("DejaVuSans");
  let lastOpacity = 1;
  for (const { x, y, text, points, radius, colour, opacity = 1, ...style } of shapes) {
    if (opacity !== lastOpacity) pdf.setGState(new pdf.GState({ opacity, "stroke-opacity": opacity }));
    lastOpacity = opacity;
    if (text !== undefined) {
      pdf.setFontSize(style.size).setTextColor(PAPER[colour]);
      const back = pdf.getTextWidth(text) * { start: 0, middle: 0.5, end: 1 }[style.anchor];
      if (style.upright) pdf.text(text, x, y + back, { angle: 90 });
      else pdf.text(text, x - back, y);
      continue;
    }
    if (colour) pdf.setDrawColor(PAPER[colour]).setLineWidth(style.width ?? 0.8).setLineDashPattern(style.dashed ? [1.8] : []);
    if (points) pdf.path(points.map((c, at) => ({ op: at ? "l" : "m", c }))).stroke();
    else pdf.setFillColor(PAPER[style.fill]).circle(x, y, radius, colour ? "FD" : "F");
  }
  return pdf.output("blob");
}

// `make` gives the file's name and the figure.
function offerFigure(bar, make) {
  for (const button of bar.querySelectorAll("[data-figure]")) {
    button.addEventListener("click", async () => {
      const [[name, figure], format] = [await make(), button.dataset.figure];
      save(`${name}.${format}`, format === "pdf" ? await toPdf(figure) : new XMLSerializer().serializeToString(toSvg(figure)));
    });
  }
}
