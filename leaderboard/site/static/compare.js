// Two entries side by side. The build worked out every difference, with `bench compare`'s code.
const comparison = document.getElementById("comparison");
const { board, metric, unit, decimals, size } = comparison.dataset;
const choice = comparison.querySelector("form");
const part = (selector) => comparison.querySelector(selector);
const signed = (value) =>
  Number.isNaN(value) ? "–" : (+value.toFixed(decimals) < 0 ? "-" : "+") + Math.abs(value).toFixed(decimals);
const [COLUMNS, MOST_MOLECULES] = [6, 6];
let shown; // the pair on screen

async function difference(a, b) {
  if (a.value === b.value) return { value: 0, low: 0, high: 0, p: 1, n: size };
  const [older, newer] = [a, b].sort((first, second) => first.dataset.order - second.dataset.order);
  const bytes = Uint8Array.from(atob(await load(`pairs/${newer.value}`)), (byte) => byte.charCodeAt(0));
  const [value, low, high, p, needed, n] = new Float32Array(bytes.buffer, 4 * COLUMNS * older.dataset.order, COLUMNS);
  return { p, needed, n, ...(a === newer ? { value, low, high } : { value: -value, low: -high, high: -low }) };
}

function verdict({ value, p, needed, n }) {
  const count = (number) => Number(number).toLocaleString("en");
  if (n === 0) return ["They cannot be compared.", "Pretrained weights saw every test molecule."];
  const aside = n < size ? ` The ${count(size - n)} molecules that pretrained weights saw are left out.` : "";
  if (p < 0.05) return [`${value < 0 ? "A" : "B"} is better.`, `The difference is more than noise.${aside}`];
  const more = Number.isFinite(needed) ? ` If the gap is real, it would take about ${count(needed)} to show it.` : "";
  return ["They are tied.", `These ${count(n)} molecules cannot tell them apart.${more}${aside}`];
}

function comparisonFigure({ entries: [a, b], gap, kept }) {
  const axis = a.side.axis.ticks.at(-1) >= b.side.axis.ticks.at(-1) ? a.side.axis : b.side.axis;
  const titled = (letter, { side }) => side.title.map((line, at) => (at ? line : `${letter}: ${line}`));
  const plot = {
    title: [...titled("A", a), ...titled("B", b)],
    key: [
      `${metric}, A − B: ${signed(gap.value)} (95% interval ${signed(gap.low)} to ${signed(gap.high)}).`,
      "Above the line, A is closer to the measurement.",
    ],
    x: { ...axis, label: `Absolute error of A (${unit})` },
    y: { ...axis, label: `Absolute error of B (${unit})` },
  };
  return scatterFigure(plot, ...[a, b].map(({ errors }) => kept.map((at) => Math.abs(errors[at]))));
}

function showScores(options, gap) {
  const [answer, reason] = verdict(gap);
  part("#verdict").replaceChildren(element("strong", { textContent: answer }), ` ${reason}`);
  options.forEach(({ value, dataset }, at) => {
    const tile = part(`#side-${"ab"[at]}`);
    tile.querySelector("a").href = `${ROOT}entries/${value}.html`;
    tile.querySelector("span").textContent = dataset.score;
    tile.querySelector("small").textContent = `95% interval ${dataset.interval}`;
    tile.querySelector(".caveat").textContent = dataset.warnings;
  });
  const p = gap.p < 0.001 ? "p < 0.001" : `p = ${gap.p.toFixed(3)}`;
  part("#difference span").textContent = signed(gap.value);
  part("#difference small").textContent = `95% interval ${signed(gap.low)} to ${signed(gap.high)}; ${p}`;
  part(".command code").textContent = `bench compare ${options[0].value} ${options[1].value}`;
}

function showMolecules({ entries: [a, b], molecules, kept }) {
  part("#scatter").replaceChildren(toSvg(comparisonFigure(shown), (name) => `var(--${name})`));
  const worst = largestFirst(kept.map((at) => a.predicted[at] - b.predicted[at])).slice(0, MOST_MOLECULES);
  const list = part(".molecules");
  list.replaceChildren();
  for (const at of worst.map((place) => kept[place])) {
    molecules.describe(list.appendChild(element("li")), at, { A: a.predicted[at], B: b.predicted[at] });
  }
}

choice.b.append(...[...choice.a.options].map((option) => option.cloneNode(true)));
keepInAddress(choice, async (state) => {
  if (!state.has("b")) choice.b.selectedIndex = choice.a.selectedIndex ? 0 : 1;
  const options = [choice.a, choice.b].map((select) => select.selectedOptions[0]);
  const open = options.every((option) => "open" in option.dataset);
  const [gap, molecules, ...entries] = await Promise.all([
    difference(...options),
    ...(open ? [loadMolecules(board), ...options.map(({ value }) => load(`entries/${value}`))] : []),
  ]);
  if (!options.every((option) => option.selected)) return; // the visitor has moved on
  const seen = new Set(entries.flatMap((entry) => entry.seen));
  const kept = [...Array(Number(size)).keys()].filter((at) => !seen.has(at));
  shown = { entries, gap, molecules, kept, name: `${options[0].value}-against-${options[1].value}` };
  showScores(options, gap);
  part("#closed").hidden = open;
  part("#molecules").hidden = !open;
  if (open) showMolecules(shown);
});

offerFigure(comparison, () => [shown.name, comparisonFigure(shown)]);
part("#both").addEventListener("click", async () => {
  const { entries, name } = shown;
  const [head, ...lines] = await load(`molecules/${board}.csv`);
  const rows = lines.map((line, at) => [line, ...entries.map((entry) => (entry.stored || entry.predicted)[at])]);
  const headings = entries.map(({ label }, at) => `"${"AB"[at]}: ${label.replaceAll('"', '""')}"`);
  const table = [[head, ...headings], ...rows];
  save(`${name}.csv`, table.map((cells) => `${cells.join(",")}\n`).join(""));
});
