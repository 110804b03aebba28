// The dialog in which a row of a table opens. The address says which row, as `open=ID`.

import { element, printable, thousands } from "../common/dom.js";
import { scrollToHit } from "../common/outline.js";
import { choice, choose } from "./address.js";
import { byId, isNamed, plainKey, setAvailable } from "./page.js";

/** @import {PagedTable} from "./table.js" */

/** Shows one item of a table, and steps through the others. Each has an `id`. */
export class Panel {
  /** @type {HTMLDialogElement} */
  #dialog = byId("panel");
  /** @type {HTMLElement} */
  #body = byId("panel-body");
  /** @type {string[]} The ids to step through. */
  #ids = [];
  #index = -1;
  /** @type {PagedTable<any> | null} */
  #table = null;
  #pageTitle = document.title;
  #wasPressedInside = false;
  #view;

  /** @param {(id: string) => Promise<Node | null> | Node | null} view Draws what an id names, if the page has it. */
  constructor(view) {
    this.#view = view;
    byId("panel-previous").addEventListener("click", () => this.#step(-1));
    byId("panel-next").addEventListener("click", () => this.#step(1));
    byId("panel-close").addEventListener("click", () => this.#leave());
    this.#dialog.addEventListener("cancel", (event) => {
      event.preventDefault();
      this.#leave();
    });
    this.#dialog.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[plainKey(event)];
      if (step) this.#step(step);
    });
    this.#dialog.addEventListener("mousedown", (event) => this.#press(event));
    this.#dialog.addEventListener("click", (event) => this.#dropStrayClick(event), true);
    addEventListener("beforeprint", () => {
      // A dialog floats over one sheet, so its content is printed from a copy that flows as the page does.
      if (this.#dialog.open) byId("printed-panel").replaceChildren(this.#copy());
    });
    addEventListener("afterprint", () => byId("printed-panel").replaceChildren());
  }

  /**
   * Opens, changes or closes the dialog, as the address says.
   * @param {PagedTable<any>} table The one whose items Previous and Next step through.
   * @param {(item: any) => boolean} opens Whether an item of it can be opened.
   */
  async update(table, opens = () => true) {
    const id = choice("open");
    if (id === null) {
      document.title = this.#pageTitle;
      this.#dialog.close();
      return;
    }
    this.#table = table;
    this.#ids = [...new Set(table.sorted.filter(opens).map((item) => item.id))];
    this.#index = this.#ids.findIndex((listedId) => isNamed(listedId, id));
    const view = await this.#view(id);
    if (id !== choice("open")) return;
    const title = printable(this.#ids[this.#index] ?? id);
    document.title = `${title} · ${this.#pageTitle}`;
    byId("panel-title").textContent = title;
    byId("panel-place").textContent =
      this.#index < 0 ? "Not in the table" : `${thousands(this.#index + 1)} of ${thousands(this.#ids.length)}`;
    setAvailable(byId("panel-previous"), this.#index > 0);
    setAvailable(byId("panel-next"), this.#index < this.#ids.length - 1);
    if (this.#body.contains(document.activeElement)) this.#body.focus();
    this.#body.replaceChildren(view ?? element("p.notice.warn", "This page holds nothing with that id."));
    if (!this.#dialog.open) {
      this.#wasPressedInside = false;
      this.#dialog.showModal();
    }
    this.#body.scrollTop = 0;
    scrollToHit(this.#body);
  }

  /** @param {number} step */
  #step(step) {
    const id = this.#ids[this.#index + step];
    if (id !== undefined) choose({ open: id }, { replace: true });
  }

  async #leave() {
    const id = choice("open");
    await choose({ open: null, from: null });
    if (document.activeElement?.textContent === id) return;
    const index = this.#table?.sorted.findIndex((item) => isNamed(item.id, id)) ?? -1;
    if (index >= 0) this.#table?.focus(index);
  }

  /** @param {MouseEvent} event */
  #press(event) {
    this.#wasPressedInside ||= event.detail <= 1;
    const isOnBackdrop = event.target === this.#dialog;
    if (isOnBackdrop || !this.#wasPressedInside) event.preventDefault();
    if (isOnBackdrop && this.#wasPressedInside) this.#leave();
  }

  /**
   * The first half of a double-click on a row opens the dialog. The second must not work whatever is now under it.
   * @param {MouseEvent} event
   */
  #dropStrayClick(event) {
    if (event.detail <= 1 || this.#wasPressedInside) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #copy() {
    const parts = [...this.#body.children].map((part) => part.cloneNode(true));
    return element("div", element("h2", byId("panel-title").textContent), ...parts);
  }
}
