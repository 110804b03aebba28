// What the editor adds to the building blocks that it shares with the report.

import { element } from "../common/dom.js";

export { button, clipped, counted, element, foldable, printable, thousands } from "../common/dom.js";

/** @typedef {import("../common/dom.js").Child} Child */

/**
 * An element of index.html.
 * @param {string} id
 */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * An input or a select of index.html.
 * @param {string} id
 */
export function field(id) {
  return /** @type {HTMLInputElement} */ (part(id));
}

/**
 * Replaces an element's children. Those that are false or missing are left out.
 * @param {HTMLElement} holder
 * @param {...Child} children
 */
export function fill(holder, ...children) {
  holder.replaceChildren(...element("div", ...children).childNodes);
}

/**
 * Sets an element's attributes, and gives it back.
 * @template {HTMLElement} T
 * @param {T} made
 * @param {Record<string, string | number | boolean>} attributes
 */
export function having(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * Ignores the second half of a double click in an element. It would act on whatever the first half had moved there.
 * @param {HTMLElement} holder
 */
export function ignoreSecondClicks(holder) {
  holder.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}

/**
 * A moment, as the user's system writes it.
 * @param {string} iso
 */
export function dateAndTime(iso) {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });
}
