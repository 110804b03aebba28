// A table that sorts, and draws one page at a time so that its speed doesn't depend on its length.
// Its order and its page are in the address. On paper it has every page.

import { button, decoration, element, thousands } from "../common/dom.js";
import { addressWith, choice, choose, isPlainClick } from "./address.js";
import { foldingName, plainKey, setAvailable } from "./page.js";

/**
 * @import {Child} from "../common/dom.js"
 * @import {Choices} from "./address.js"
 */

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} name What the address calls it.
 * @property {string} title
 * @property {string} style The class of its cells. `name` makes them the rows' headers.
 * @property {(item: Item) => number | string | null} key What it sorts by. `null` comes last in either direction.
 * @property {(item: Item) => Child[]} draw
 */

/**
 * @template Item
 * @typedef {object} TableOptions
 * @property {string} prefix Begins the names of its choices in the address.
 * @property {number} pageSize
 * @property {string} order Words for the order in which the items are given.
 * @property {(isPrinting: boolean) => Column<Item>[]} columns
 * @property {(item: Item) => Choices | null} opening The choices that open an item, if it opens.
 */

const COLLATOR = new Intl.Collator("en", { numeric: true });
const MAX_PRINTED = 1000;

/**
 * Orders two texts as a person would, with `9` before `10`; or two numbers.
 * @param {number | string} first
 * @param {number | string} second
 */
export function compare(first, second) {
  if (typeof first === "string") return COLLATOR.compare(first, String(second));
  return Number(first > Number(second)) - Number(first < Number(second));
}

/** @template Item */
export class PagedTable {
  /** @type {Item[]} The items, in the table's order. */
  sorted = [];
  /** @type {Item[] | null} */
  #items = null;
  /** @type {string | null} */
  #sort = null;
  #page = 0;
  #note = "";
  #root;
  #options;

  /**
   * @param {HTMLElement} root Holds what the template's `paged_table` drew.
   * @param {TableOptions<Item>} options
   */
  constructor(root, options) {
    this.#root = root;
    this.#options = options;
    for (const step of Object.keys(this.#steps())) {
      this.#part(`[data-step=${step}]`).addEventListener("click", () => this.#turnTo(this.#steps()[step]));
    }
    this.#part("tbody").addEventListener("keydown", (event) => this.#moveByArrow(event));
    addEventListener("beforeprint", () => this.draw(true));
    addEventListener("afterprint", () => this.draw());
  }

  /**
   * Shows the items as the address says. If nothing has changed, nothing is drawn, and the focus stays.
   * @param {Item[]} items
   * @param {number} total How many there were before any filter.
   */
  update(items, total = items.length) {
    const note = items.length < total ? ` (filtered from ${thousands(total)})` : "";
    const sort = choice(`${this.#options.prefix}sort`);
    const last = Math.max(0, Math.ceil(items.length / this.#options.pageSize) - 1);
    const page = Math.min(last, Math.max(0, (parseInt(choice(`${this.#options.prefix}page`) ?? "") || 1) - 1));
    const isReordered = items !== this.#items || sort !== this.#sort;
    if (!isReordered && page === this.#page) return;
    [this.#items, this.#sort, this.#page, this.#note] = [items, sort, page, note];
    if (isReordered) this.sorted = this.#inOrder(items);
    this.draw();
  }

  /**
   * The link that opens an item.
   * @param {Item} item
   * @param {string} text
   */
  opener(item, text) {
    const opening = this.#options.opening(item);
    if (!opening) return element("span.gone", text);
    const link = element("a.opener", text || "(no id)");
    link.setAttribute("href", addressWith(opening));
    return link;
  }

  /**
   * Turns to an item's page, and puts the keyboard's focus on it.
   * @param {number} index Its place in `sorted`.
   */
  async focus(index) {
    const { pageSize } = this.#options;
    await choose(this.#pageChoice(Math.floor(index / pageSize)), { replace: true });
    this.#part(`tbody tr:nth-child(${(index % pageSize) + 1}) .opener`)?.focus();
  }

  /** Draws the page that is chosen; or, for printing, all the pages. */
  draw(isPrinting = false) {
    const columns = this.#options.columns(isPrinting);
    const start = isPrinting ? 0 : this.#page * this.#options.pageSize;
    const items = this.sorted.slice(start, start + (isPrinting ? MAX_PRINTED : this.#options.pageSize));
    const focused = [...this.#root.querySelectorAll("thead button")].indexOf(
      /** @type {any} */ (document.activeElement),
    );
    this.#part("thead").replaceChildren(element("tr", ...columns.map((column) => this.#header(column, isPrinting))));
    /** @type {HTMLElement | undefined} */ (this.#root.querySelectorAll("thead button")[focused])?.focus();
    this.#part("tbody").replaceChildren(...items.map((item) => this.#line(item, columns)));

    const range = `${thousands(start + 1)} to ${thousands(start + items.length)} of ${thousands(this.sorted.length)}`;
    const order = this.#sortColumn() ? "" : `, ${this.#options.order}`;
    const rest = isPrinting && items.length < this.sorted.length ? ". Filter or sort to print the others." : "";
    this.#part("[role=status]").textContent = items.length ? range + this.#note + order + rest : "Nothing matches.";
    this.#part(".keys").hidden = !items.some(this.#options.opening);
    this.#part(".pager nav").hidden = this.sorted.length <= this.#options.pageSize;
    for (const [step, page] of Object.entries(this.#steps())) {
      setAvailable(this.#part(`[data-step=${step}]`), page !== this.#page);
    }
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  #sortColumn() {
    return this.#options.columns(false).find(({ name }) => name === this.#sort?.replace(/^-/, ""));
  }

  /** @param {Item[]} items */
  #inOrder(items) {
    const column = this.#sortColumn();
    if (!column) return items;
    const direction = this.#sort === column.name ? 1 : -1;
    const keyed = items.map((item) => ({ item, key: column.key(item) }));
    keyed.sort(({ key: first }, { key: second }) =>
      first === null || second === null
        ? Number(first === null) - Number(second === null)
        : direction * compare(first, second),
    );
    return keyed.map(({ item }) => item);
  }

  /**
   * A title that sorts upwards, then downwards, and then gives the first order back.
   * @param {Column<Item>} column
   * @param {boolean} isPrinting Chromium leaves a button out when it repeats a header on each sheet.
   */
  #header({ name, title, style }, isPrinting) {
    const next = this.#sort === name ? `-${name}` : this.#sort === `-${name}` ? null : name;
    const sortBy = () => choose({ [`${this.#options.prefix}sort`]: next, ...this.#pageChoice(0) });
    const words = foldingName(title);
    const content = isPrinting ? words : [button("button", sortBy, ...words, decoration("arrow"))];
    const header = element(`th.${style}`, ...content);
    header.setAttribute("scope", "col");
    if (next !== name) header.ariaSort = next ? "ascending" : "descending";
    return header;
  }

  /** @returns {Record<string, number>} The page that each of the pager's buttons leads to. */
  #steps() {
    const last = Math.max(0, Math.ceil(this.sorted.length / this.#options.pageSize) - 1);
    return { first: 0, previous: Math.max(0, this.#page - 1), next: Math.min(last, this.#page + 1), last };
  }

  /** @param {number} page */
  #pageChoice(page) {
    return { [`${this.#options.prefix}page`]: page ? String(page + 1) : null };
  }

  /** @param {number} page */
  async #turnTo(page) {
    if (page === this.#page) return;
    await choose(this.#pageChoice(page));
    const top = this.#part(".scroller");
    top.focus({ preventScroll: true });
    if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
  }

  /** @param {KeyboardEvent} event */
  #moveByArrow(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[plainKey(event)];
    if (!step) return;
    event.preventDefault();
    const line = /** @type {HTMLTableRowElement} */ (this.#part("tbody tr:focus-within"));
    let index = this.#page * this.#options.pageSize + line.sectionRowIndex + step;
    while (this.sorted[index] && !this.#options.opening(this.sorted[index])) index += step;
    if (this.sorted[index]) this.focus(index);
  }

  /**
   * @param {Item} item
   * @param {Column<Item>[]} columns
   */
  #line(item, columns) {
    const cells = columns.map(({ style, draw }) => {
      const cell = element(style === "name" ? "th.name" : `td.${style}`, ...draw(item));
      if (style === "name") cell.setAttribute("scope", "row");
      return cell;
    });
    const opening = this.#options.opening(item);
    if (!opening) return element("tr", ...cells);
    const line = element("tr.opens", ...cells);
    line.addEventListener("click", (event) => {
      const opener = /** @type {HTMLElement} */ (line.querySelector(".opener"));
      const isSelecting = !opener.contains(/** @type {Node} */ (event.target)) && !getSelection()?.isCollapsed;
      if (isSelecting || !isPlainClick(event)) return;
      event.preventDefault();
      opener.focus({ preventScroll: true });
      choose(opening);
    });
    return line;
  }
}
