// The search box and the menus above a table. Each control's name is that of its choice in the address.

import { button, decoration, element, printable } from "../common/dom.js";
import { choice, choose } from "./address.js";
import { byId, setAvailable } from "./page.js";

/** @import {Choices} from "./address.js" */

/**
 * Replaces a menu's options, but for its first.
 * @param {HTMLSelectElement} menu
 * @param {[string, string][]} options Values, with their words.
 */
export function setOptions(menu, options) {
  menu.replaceChildren(menu.options[0], ...options.map(([value, words]) => new Option(printable(words), value)));
}

export class FilterForm {
  /** @type {HTMLFormElement} */
  #form = byId("filters");
  /** @type {(HTMLInputElement | HTMLSelectElement)[]} */
  #controls = [...byId("filters").querySelectorAll("[name]")];
  #names;

  /**
   * @param {string[]} names Every choice that filters the table, with or without a control.
   * @param {Record<string, Choices>} implied The further changes that a control's change brings.
   */
  constructor(names, implied = {}) {
    this.#names = names;
    for (const control of this.#controls) {
      const isTyped = control instanceof HTMLInputElement;
      control.addEventListener(isTyped ? "input" : "change", () => {
        // Back undoes a whole search, and not its last letter.
        const replace = isTyped && Boolean(control.value && choice(control.name));
        this.#filter({ [control.name]: control.value || null, ...implied[control.name] }, replace);
      });
    }
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    byId("clear").addEventListener("click", () => this.#filter(Object.fromEntries(names.map((name) => [name, null]))));
  }

  /** A text that changes when the filters do. */
  get state() {
    return JSON.stringify(this.#names.map(choice));
  }

  /**
   * Sets the controls as the address says. A choice that no control can show gets a button that removes it.
   * @param {Record<string, (value: string) => string>} wordings By its name, words for such a choice.
   */
  update(wordings = {}) {
    for (const control of this.#controls) {
      if (control.value !== (choice(control.name) ?? "")) control.value = choice(control.name) ?? "";
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = "";
      control.classList.toggle("chosen", Boolean(control.value));
    }
    const inControls = this.#controls.filter(({ value }) => value);
    const others = this.#names.filter((name) => choice(name) && !inControls.some((control) => control.name === name));
    const words = others.map((name) => wordings[name]?.(choice(name) ?? "") ?? `${name}: ${choice(name)}`);
    byId("chips").replaceChildren(...others.map((name, index) => this.#chip(name, words[index])));
    const all = [...inControls.map(controlWords), ...words];
    byId("printed-filters").textContent = all.length ? printable(`Only those with ${all.join(" · ")}`) : "";
    setAvailable(byId("clear"), all.length > 0);
  }

  /**
   * @param {Choices} changes
   * @param {boolean} replace
   */
  #filter(changes, replace = false) {
    // A page that shrank would scroll, and move the control that is in use.
    document.body.style.setProperty("--least-height", `${scrollY + innerHeight}px`);
    choose({ ...changes, page: null }, { replace });
  }

  /**
   * @param {string} name
   * @param {string} words
   */
  #chip(name, words) {
    const remove = () => {
      this.#filter({ [name]: null });
      byId("clear").focus();
    };
    return button("button.chip", remove, element("span.unseen", "Remove "), words, decoration("cross"));
  }
}

/** @param {HTMLInputElement | HTMLSelectElement} control */
function controlWords(control) {
  const value = control instanceof HTMLSelectElement ? control.selectedOptions[0].text : control.value;
  return `${control.labels?.[0].firstChild?.textContent?.trim()}: ${value}`;
}
