// Saves the rows that the filter leaves, in their order on screen. The build wrote each row's text.
function sheetText({ head, rows, foot, separator, page_rows, page_break }, chosen) {
  const pages = [];
  for (let at = 0; at < chosen.length; at += page_rows) {
    pages.push(chosen.slice(at, at + page_rows).map((row) => rows[row]).join(separator));
  }
  return head + pages.join(page_break) + foot;
}

for (const bar of document.querySelectorAll(".downloads[data-stem]")) {
  const { stem, name } = bar.dataset;
  const table = document.getElementById(bar.dataset.table);
  for (const link of bar.querySelectorAll("[data-format]")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      const { format } = link.dataset;
      save(`${name}.${format}`, sheetText((await load(stem))[format], table.chosen));
    });
  }
  offerFigure(bar, async () => {
    const { figure } = await load(stem);
    return [name, rankingFigure({ ...figure, rows: table.chosen.map((row) => figure.rows[row]) })];
  });
}
