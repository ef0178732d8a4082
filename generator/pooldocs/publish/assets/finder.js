// Sorts and filters the pool page's table of cards. Every figure comes from Python, in a cell's `data-value`.
(() => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function addSorting(table) {
    const headers = [...table.tHead.rows[0].cells];
    const body = table.tBodies[0];
    headers.forEach((header, column) => {
      const button = make("button", { className: "pd-sort", textContent: header.textContent });
      header.replaceChildren(button);
      button.addEventListener("click", () => {
        const sign = header.ariaSort === "ascending" ? -1 : 1;
        headers.forEach((other) => other.removeAttribute("aria-sort"));
        header.ariaSort = sign > 0 ? "ascending" : "descending";
        const compare = (a, b) =>
          "value" in a.dataset
            ? a.dataset.value - b.dataset.value
            : a.textContent.localeCompare(b.textContent, "en", { numeric: true });
        body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
      });
    });
  }

  function addFilter(finder) {
    const rows = [...finder.querySelectorAll("tbody tr")];
    const input = make("input", { className: "pd-field", type: "number", min: 0, step: "any", inputMode: "decimal" });
    const [line, label, result] = [make("p", { className: "pd-filter" }), make("label"), make("output")];
    input.addEventListener("input", () => {
      const needed = input.valueAsNumber * 1024; // MiB. An empty field gives NaN, which hides nothing.
      const offered = (row) => Number(row.querySelector("[data-offered]").dataset.value);
      for (const row of rows) {
        row.hidden = offered(row) < needed;
        document.getElementById(row.querySelector("[data-card]").dataset.card).hidden = row.hidden;
      }
      const unknown = rows.filter((row) => row.hidden && !offered(row)).length;
      const told = `Cards that offer a job that much: ${rows.filter((row) => !row.hidden).length} of ${rows.length}.`;
      result.value = needed > 0 ? told + (unknown ? ` Left out because their memory is not known: ${unknown}.` : "") : "";
    });
    label.append("My job needs", input, "GiB of GPU memory");
    line.append(label, result);
    finder.before(line);
  }

  function start() {
    for (const finder of document.querySelectorAll(".pd-finder")) {
      addSorting(finder.querySelector("table"));
      addFilter(finder);
      for (const cell of finder.querySelectorAll("[data-card]")) {
        cell.querySelector("a").addEventListener("click", () => (document.getElementById(cell.dataset.card).open = true));
      }
    }
  }

  window.document$ ? window.document$.subscribe(start) : start();
})();
