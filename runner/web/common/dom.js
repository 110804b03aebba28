// Building blocks. Users' text reaches a page only through `element`, and so only ever as text.

import { rankedPatterns } from "./search.js";

/** @typedef {Node | string | false | null | undefined} Child */

const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\p{Surrogate}]/gu;

/**
 * Spells control characters and halves of an emoji as escapes, as the terminal does.
 * @param {string} text
 */
export function printable(text) {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/**
 * A new element. One of the class `text` holds prose, and runs in the direction of its language.
 * @param {string} selector A tag with any classes, such as `p.small`.
 * @param {...Child} children
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  if (classes.includes("text")) made.dir = "auto";
  for (const child of children) {
    if (child) made.append(typeof child === "string" ? printable(child) : child);
  }
  return made;
}

/**
 * A button that calls `act`.
 * @param {string} selector
 * @param {() => void} act
 * @param {...Child} children
 */
export function button(selector, act, ...children) {
  const made = element(selector, ...children);
  made.setAttribute("type", "button");
  made.addEventListener("click", act);
  return made;
}

/**
 * A part that shows only its summary until it is opened.
 * @param {Child[]} summary
 * @param {...Child} content
 */
export function foldable(summary, ...content) {
  return element("details", element("summary", ...summary), ...content);
}

/**
 * A sign that the style sheet draws, and that screen readers skip.
 * @param {string} name Its class.
 */
export function decoration(name) {
  const made = element(`span.${name}`);
  made.setAttribute("aria-hidden", "true");
  return made;
}

/**
 * A text, or its first `limit` characters and an ellipsis.
 * @param {string} text
 * @param {number} limit
 */
export function clipped(text, limit) {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/**
 * A number with commas.
 * @param {number} count
 */
export function thousands(count) {
  return count.toLocaleString("en-US");
}

/**
 * A number with its noun: `1 call`, `2 calls`.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A note of how many of something were cut, if any were.
 * @param {number | undefined} count
 * @param {string} noun
 */
export function leftOut(count, noun) {
  return count ? element("p.left-out", `${counted(count, noun)} left out of this page.`) : null;
}

/**
 * Marks the words of a search wherever they stand in some parts, and unfolds what hides one.
 * @param {Element | Element[]} parts
 * @param {string[]} words
 * @returns {{mark: HTMLElement, rank: number}[]} Where each hit begins, and its place among the `rankedPatterns`.
 */
export function highlight(parts, words) {
  if (!words.length) return [];
  const texts = [parts].flat().flatMap(textNodes);
  // A hit may run over several nodes, as `a: 1` does in a value that is laid out.
  const blocks = texts.map((text) => text.parentElement?.closest("p, pre, div, summary"));
  let whole = "";
  const starts = texts.map(({ data }, index) => {
    whole += blocks[index] === blocks[index - 1] ? data : `\n${data}`;
    return whole.length - data.length;
  });
  const pattern = new RegExp(rankedPatterns(words).map(({ source }) => `(${source})`).join("|"), "gi");
  const hits = [];
  let at = texts.length - 1;
  // From the end, as marking a part of a node leaves its start in that node.
  for (const match of [...whole.matchAll(pattern)].reverse()) {
    const [[hit, ...ranks], start] = [match, match.index];
    while (at && starts[at] >= start + hit.length) at--;
    let mark = markedPart(texts[at], start - starts[at], start + hit.length - starts[at]);
    while (at && starts[at] > start) mark = markedPart(texts[--at], start - starts[at], Infinity) ?? mark;
    if (mark) hits.push({ mark, rank: ranks.findIndex(Boolean) });
  }
  return hits.reverse();
}

/**
 * The nodes of a part's text, without the notes that stand in a value.
 * @param {Element} part
 */
function textNodes(part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts.filter((text) => !text.parentElement?.matches(".json-note"));
}

/**
 * Marks as much of a range as lies in a node.
 * @param {Text} text
 * @param {number} start
 * @param {number} end
 */
function markedPart(text, start, end) {
  const [from, to] = [Math.max(start, 0), Math.min(end, text.length)];
  if (from >= to) return null;
  if (!text.parentElement?.closest("summary")) text.parentElement?.closest("details")?.toggleAttribute("open", true);
  const mark = element("mark.found", text.data.slice(from, to));
  text.after(mark, text.data.slice(to));
  text.deleteData(from, text.length);
  return mark;
}
