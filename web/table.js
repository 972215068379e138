// A sortable, paged table whose rows select runs.
import { button, make } from "./dom.js";

const PAGE_LENGTH = 25;
const naturalOrder = new Intl.Collator("en", { numeric: true });
const isBlank = (value) => value === undefined || value === null || Number.isNaN(value);

// A column has a `title` and `cell(item)`, which gives text or elements. It may have `key(item)`,
// to sort by, and a `kind`, which is its cells' class. `runOf(item)` may give undefined.
export class Table {
  #items = [];
  #first = 0;
  #sorting = { column: undefined, sign: 1 };
  #body = make("tbody");
  #pager = make("div", { class: "controls" });

  constructor(columns, items, state, runOf = (item) => item) {
    Object.assign(this, { columns, state, runOf });
    this.headings = columns.map((column) =>
      make(
        "th",
        { scope: "col", class: column.kind },
        button(column.title, () => this.#sortBy(column), { class: "plain" }),
      ),
    );
    const tick = make("th", { scope: "col", "aria-label": "Selected" });
    const table = make(
      "table",
      {},
      make("thead", {}, make("tr", {}, tick, this.headings)),
      this.#body,
    );
    this.elements = [make("div", { class: "scroller" }, table), this.#pager];
    this.show(items);
    state.on("selection", () => this.#follow());
  }

  show(items) {
    const { column, sign } = this.#sorting;
    const keyed = items.map((item) => [column ? (column.key ?? column.cell)(item) : 0, item]);
    keyed.sort(([a], [b]) => {
      if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
      return sign * (typeof a === "number" ? a - b : naturalOrder.compare(a, b));
    });
    this.#items = keyed.map(([, item]) => item);
    this.#turnTo(0);
  }

  #sortBy(column) {
    const sign = this.#sorting.column === column ? -this.#sorting.sign : 1;
    this.#sorting = { column, sign };
    for (const cell of this.headings) cell.removeAttribute("aria-sort");
    this.headings[this.columns.indexOf(column)].setAttribute(
      "aria-sort",
      sign > 0 ? "ascending" : "descending",
    );
    this.show(this.#items);
  }

  // Pages to a run that was selected elsewhere. Otherwise updates rows in place, to keep the focus.
  #follow() {
    const isSelected = (item) => this.state.has(this.runOf(item));
    const page = this.#items.slice(this.#first, this.#first + PAGE_LENGTH);
    const place = this.#items.findIndex((item) => this.runOf(item) === this.state.selected.at(-1));
    if (place >= 0 && !page.some(isSelected) && !this.#body.contains(document.activeElement)) {
      this.#turnTo(place - (place % PAGE_LENGTH));
      return;
    }
    page.forEach((item, index) => {
      const row = this.#body.children[index];
      row.classList.toggle("chosen", isSelected(item));
      row.querySelector("input").checked = isSelected(item);
    });
  }

  #row(item) {
    const run = this.runOf(item);
    const isSelected = this.state.has(run);
    const change = () => this.state.toggle(run);
    const box = make("input", {
      type: "checkbox",
      checked: isSelected,
      disabled: !run,
      change,
      "aria-label": `Select ${run?.label ?? ""}`,
    });
    const click = (event) => run && event.target !== box && this.state.pick(run, event);
    const cells = this.columns.map((column) =>
      make("td", { class: column.kind }, column.cell(item)),
    );
    return make(
      "tr",
      { class: isSelected && "chosen", click },
      make("td", { class: "tick" }, box),
      cells,
    );
  }

  #turnTo(first) {
    const count = this.#items.length;
    const end = Math.min(first + PAGE_LENGTH, count);
    const focused = [...this.#pager.children].indexOf(document.activeElement);
    this.#first = first;
    this.#body.replaceChildren(...this.#items.slice(first, end).map((item) => this.#row(item)));
    const turn = (text, to) =>
      button(text, () => this.#turnTo(to), { disabled: to < 0 || to >= count });
    const place = make(
      "span",
      { class: "faint" },
      count === 0 ? "Nothing matches." : `${first + 1}–${end} of ${count}`,
    );
    const hasPages = count > PAGE_LENGTH;
    this.#pager.replaceChildren(
      ...(hasPages ? [turn("Previous", first - PAGE_LENGTH), turn("Next", end)] : []),
    );
    if (hasPages || count === 0) this.#pager.append(place);
    this.#pager.children[focused]?.focus();
  }
}
