// Filters, sorts and folds the long tables.
const FILTERS = ["kind", "train", "tied"];

function matches(row, state) {
  const text = `${row.querySelector(".name").textContent} ${row.dataset.words}`.toLowerCase();
  const words = (state.get("q") ?? "").toLowerCase().split(/\s+/);
  return (
    words.every((word) => text.includes(word)) &&
    FILTERS.every((key) => !state.has(key) || row.dataset[key] === state.get(key))
  );
}

function byColumn(column, sign, key) {
  const size = key === "bias" ? Math.abs : Number; // the best bias is the one nearest zero
  return (first, second) => {
    const [a, b] = [first.cells[column], second.cells[column]];
    if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const blanksLast = (a.dataset.value === "") - (b.dataset.value === "");
    return blanksLast || sign * (size(a.dataset.value) - size(b.dataset.value));
  };
}

for (const table of document.querySelectorAll("table[data-fold]")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const fold = Number(table.dataset.fold);
  const form = document.querySelector(`form[data-table="${table.id}"]`);
  const headings = [...table.querySelectorAll("th[data-key]")];
  const unfold = element("button", { type: "button", className: "unfold" });
  table.parentElement.after(unfold);
  rows.forEach((row, at) => (row.dataset.at = at));

  function show(state) {
    const sort = state.get("sort") ?? "";
    const sign = sort.startsWith("-") ? -1 : 1;
    const sorted = headings.find((heading) => heading.dataset.key === sort.replace(/^-/, ""));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    sorted?.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    const ordered = sorted ? [...rows].sort(byColumn(sorted.cellIndex, sign, sorted.dataset.key)) : rows;
    if (ordered.some((row, at) => row !== body.rows[at])) body.append(...ordered);
    const matching = ordered.filter((row) => matches(row, state));
    const folded = !state.has("all") && matching.length > 1.25 * fold;
    const shown = new Set(folded ? matching.slice(0, fold) : matching);
    for (const row of rows) row.hidden = !shown.has(row);
    table.chosen = matching.map((row) => Number(row.dataset.at)); // for the downloads
    table.classList.toggle("all-columns", state.has("more"));
    unfold.hidden = !folded;
    unfold.textContent = `Show all ${matching.length} ${table.dataset.rows}`;
    if (form) form.querySelector("output").value = `${matching.length} of ${rows.length} ${table.dataset.rows}`;
  }

  const change = form ? keepInAddress(form, show) : (values) => show(new URLSearchParams(values));
  if (!form) change({});
  unfold.addEventListener("click", () => {
    change({ all: "1" });
    rows[table.chosen[fold]].querySelector("a").focus();
  });
  for (const heading of headings) {
    const button = element("button", { type: "button" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const { key, first } = heading.dataset;
      const now = heading.getAttribute("aria-sort");
      change({ sort: (now ? now === "ascending" : first === "descending") ? `-${key}` : key });
    });
  }
}
