// Sorts a <table data-sortable> by the heading whose button is pressed.
// A cell's data-value stands in for its text, and an empty one sorts last.

import { on } from "./dom.js";

const byText = new Intl.Collator(undefined, { numeric: true }).compare;

function sort(heading, direction) {
  const table = heading.closest("table");
  for (const other of table.querySelectorAll("[aria-sort]")) other.ariaSort = null;
  heading.ariaSort = direction;
  const sign = direction === "ascending" ? 1 : -1;
  const valueOf = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell?.dataset.value ?? cell?.textContent.trim() ?? "";
  };
  const compare = (a, b) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (Number.isNaN(a - b) ? byText(a, b) : a - b);
  };
  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((a, b) => compare(valueOf(a), valueOf(b))));
}

/** Sorts the tables of a fresh region as the person had sorted those that it replaces. */
export function keepSorting(region, fresh) {
  const headings = (parent) => [...parent.querySelectorAll("table[data-sortable] thead th")];
  const twins = headings(fresh);
  headings(region).forEach(({ ariaSort }, index) => ariaSort && twins[index] && sort(twins[index], ariaSort));
}

on("click", "table[data-sortable] thead button", (button) => {
  const heading = button.closest("th");
  const opposite = { ascending: "descending", descending: "ascending" };
  sort(heading, opposite[heading.ariaSort] ?? (heading.matches(".number") ? "descending" : "ascending"));
});
