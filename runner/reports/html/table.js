// A table that sorts, and draws one page at a time so that its speed doesn't depend on its length.

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {string} style The class of its cells. `name` makes them the rows' headers.
 * @property {(item: Item) => number | string} key What it sorts by.
 * @property {(item: Item) => Child[]} draw
 */

const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * @param {number | string} first
 * @param {number | string} second
 */
function compare(first, second) {
  if (typeof first === "string") return COLLATOR.compare(first, String(second));
  return Number(first > Number(second)) - Number(first < Number(second));
}

/** @template {{row?: Row}} Item */
class PagedTable {
  /** @type {Column<Item>[]} */
  #columns = [];
  /** @type {Item[]} */
  #items = [];
  /** @type {Item[]} */
  #sorted = [];
  /** @type {{column: Column<Item>, direction: number} | null} */
  #order = null;
  #page = 0;
  #note = "";
  #root;
  #pageSize;
  #dialog;

  /**
   * @param {HTMLElement} root
   * @param {number} pageSize
   * @param {RecordDialog} dialog
   */
  constructor(root, pageSize, dialog) {
    this.#root = root;
    this.#pageSize = pageSize;
    this.#dialog = dialog;
    for (const step of Object.keys(this.#steps())) {
      this.#part(`[data-step=${step}]`).addEventListener("click", () => this.#turnTo(this.#steps()[step]));
    }
    this.#part("tbody").addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[plainKey(event)];
      if (!step) return;
      event.preventDefault();
      const line = /** @type {HTMLTableRowElement} */ (this.#part("tbody tr:focus-within"));
      let index = this.#page * this.#pageSize + line.sectionRowIndex + step;
      while (this.#sorted[index] && !this.#sorted[index].row) index += step;
      if (this.#sorted[index]) this.#focus(index);
    });
  }

  /**
   * @param {Column<Item>[]} columns
   * @param {Item[]} items
   * @param {string} note Follows the count.
   */
  show(columns, items, note = "") {
    this.#columns = columns;
    this.#items = items;
    this.#note = note;
    if (this.#order && !columns.includes(this.#order.column)) this.#order = null;
    this.#part("thead").replaceChildren(element("tr", ...columns.map((column) => this.#header(column))));
    this.#sort();
  }

  /**
   * An execution's id, as the button that opens it.
   * @param {Row} row
   */
  opener(row) {
    const made = button("button.link.opener", () => this.#open(row), row.id || "(no id)");
    made.setAttribute("aria-haspopup", "dialog");
    return made;
  }

  /** @param {Row} row */
  #open(row) {
    const list = [...new Set(this.#sorted.flatMap((item) => item.row ?? []))];
    this.#dialog.open(list, row, (last) => {
      if (last !== row) this.#focus(this.#sorted.findIndex((item) => item.row === last));
    });
  }

  /** @param {number} index */
  #focus(index) {
    const page = Math.floor(index / this.#pageSize);
    if (page !== this.#page) {
      this.#page = page;
      this.#draw();
    }
    this.#part(`tbody tr:nth-child(${(index % this.#pageSize) + 1}) .opener`).focus();
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  /** @param {Column<Item>} column */
  #header(column) {
    const sortBy = () => {
      this.#order = { column, direction: this.#order?.column === column ? -this.#order.direction : 1 };
      this.#sort();
    };
    const title = button("button", sortBy, ...foldingName(column.title), decoration("arrow"));
    const made = element(`th.${column.style}`, title);
    made.setAttribute("scope", "col");
    return made;
  }

  #sort() {
    const order = this.#order;
    this.#sorted = this.#items;
    if (order) {
      const keyed = this.#items.map((item) => ({ item, key: order.column.key(item) }));
      this.#sorted = keyed.sort((a, b) => order.direction * compare(a.key, b.key)).map(({ item }) => item);
    }
    this.#root.querySelectorAll("thead th").forEach((header, index) => {
      if (this.#columns[index] !== order?.column) header.removeAttribute("aria-sort");
      else header.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
    });
    this.#page = 0;
    this.#draw();
  }

  /** @returns {Record<string, number>} The page that each of the pager's buttons leads to. */
  #steps() {
    const last = Math.max(0, Math.ceil(this.#sorted.length / this.#pageSize) - 1);
    return { first: 0, previous: Math.max(0, this.#page - 1), next: Math.min(last, this.#page + 1), last };
  }

  /** @param {number} page */
  #turnTo(page) {
    this.#page = page;
    this.#draw();
    this.#part(".pager").scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const start = this.#page * this.#pageSize;
    const items = this.#sorted.slice(start, start + this.#pageSize);
    const range = `${thousands(start + 1)} to ${thousands(start + items.length)} of ${thousands(this.#sorted.length)}`;
    this.#part("tbody").replaceChildren(...items.map((item) => this.#line(item)));
    this.#part("[role=status]").textContent = items.length ? range + this.#note : "No record matches.";
    this.#part(".keys").hidden = !items.some((item) => item.row);
    this.#part(".pager nav").hidden = this.#sorted.length <= this.#pageSize;
    for (const [step, page] of Object.entries(this.#steps())) {
      setAvailable(this.#part(`[data-step=${step}]`), page !== this.#page);
    }
  }

  /** @param {Item} item */
  #line(item) {
    const cells = this.#columns.map(({ style, draw }) => {
      const cell = element(style === "name" ? "th.name" : `td.${style}`, ...draw(item));
      if (style === "name") cell.setAttribute("scope", "row");
      return cell;
    });
    const line = element(item.row ? "tr.opens" : "tr", ...cells);
    line.addEventListener("click", (event) => {
      const opener = /** @type {HTMLElement | null} */ (line.querySelector(".opener"));
      if (event.target === opener || getSelection()?.toString()) return;
      opener?.focus();
      opener?.click();
    });
    return line;
  }
}
