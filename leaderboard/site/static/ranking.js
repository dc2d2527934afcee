// Sorts and filters the ranking. The address holds the state, so a view can be shared.
const table = document.getElementById("ranking");
const form = document.getElementById("filters");
const body = table.tBodies[0];
const rows = [...body.rows];
const headings = [...table.querySelectorAll("th[data-key]")];
const controls = [...form.querySelectorAll("[name]")];
const address = new URLSearchParams(location.search);
let sort = address.get("sort") ?? "";

function matches(row, wanted) {
  const text = row.querySelector(".name").textContent.toLowerCase();
  const words = (wanted.get("q") ?? "").toLowerCase().split(/\s+/);
  return (
    words.every((word) => text.includes(word)) &&
    ["kind", "train", "tied"].every((key) => !wanted.has(key) || row.dataset[key] === wanted.get(key))
  );
}

function byColumn(column, sign) {
  return (first, second) => {
    const [a, b] = [first.cells[column], second.cells[column]];
    if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const blanksLast = (a.dataset.value === "") - (b.dataset.value === "");
    return blanksLast || sign * (a.dataset.value - b.dataset.value);
  };
}

function show() {
  const wanted = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const descending = sort.startsWith("-");
  const sorted = headings.find((heading) => heading.dataset.key === sort.slice(descending ? 1 : 0));
  for (const heading of headings) heading.removeAttribute("aria-sort");
  if (sorted) {
    sorted.setAttribute("aria-sort", descending ? "descending" : "ascending");
    body.append(...[...rows].sort(byColumn(sorted.cellIndex, descending ? -1 : 1)));
    wanted.set("sort", sort);
  }
  for (const row of rows) row.hidden = !matches(row, wanted);
  document.getElementById("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  const url = new URL(location);
  url.search = wanted;
  history.replaceState(null, "", url);
}

for (const heading of headings) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const { key, first } = heading.dataset;
    const now = heading.getAttribute("aria-sort");
    sort = (now ? now === "ascending" : first === "descending") ? `-${key}` : key;
    show();
  });
}
for (const control of controls.filter(({ name }) => address.has(name))) {
  if (control.type === "checkbox") control.checked = true;
  else control.value = address.get(control.name);
}
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
show();
