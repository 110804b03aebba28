// A value of the user's, laid out as JSON. Each part of it can tell a page how a script would read it.

import { button, counted, element, leftOut } from "./dom.js";
import { holdsJson, readJson, textOf } from "./json.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Json} from "./json.js"
 * @import {Path, Value} from "page-types"
 * @typedef {{path: Path, code: string, isClick: boolean}} Picked `code` reads the value from `payload`, in ES5.
 */

/**
 * @typedef {object} ValueOptions
 * @property {Path | null} [path] Where the value is in the payload. Without it, nothing can be picked.
 * @property {(picked: Picked) => void} [onPick] Told of the key or value that was clicked, or chosen with Enter.
 * @property {number} [openDepth] Parts deeper than this are folded until they are clicked.
 */

const DEEPEST_INDENT = 20;
/** Characters of keys and values up to which a flat object or list stays on one line. */
const ONE_LINE = 48;

/**
 * The ES5 expression that reads a path, such as `JSON.parse(payload.agents[0].output)["first name"]`.
 * @param {Path} path
 * @param {string} payload The expression that gives the payload.
 */
export function codeFor(path, payload = "payload") {
  let code = payload;
  for (const key of path) {
    if (key === null) code = `JSON.parse(${code})`;
    else if (typeof key === "string" && /^[a-z_$][\w$]*$/i.test(key)) code += `.${key}`;
    // ES5 takes these two characters for the end of a line, even in a string.
    else code += `[${JSON.stringify(key).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}]`;
  }
  return code;
}

/**
 * Makes a part tell `onPick` its path when it is clicked. Selecting its text doesn't count.
 * @param {HTMLElement} part
 * @param {ValueOptions} options
 */
export function pickable(part, { path, onPick }) {
  if (!path || !onPick) return part;
  const picked = { path, code: codeFor(path), isClick: true };
  part.classList.add("pickable");
  part.title = picked.code;
  part.role = "button";
  part.tabIndex = 0;
  part.addEventListener("click", (event) => {
    if (event.detail <= 1 && getSelection()?.isCollapsed !== false) onPick(picked);
  });
  part.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onPick({ ...picked, isClick: false });
  });
  return part;
}

/**
 * A value under its name. A script must treat data, text and text that holds JSON differently, so it says which it is.
 * @param {string} name
 * @param {Value} value
 * @param {ValueOptions} options
 */
export function valueView(name, { json, more }, options = {}) {
  const text = json[0] === '"' ? textOf(json) : null;
  let kind = "";
  let body;
  if (text === null) {
    body = element("pre", ...jsonParts(readJson(json), 0, options));
  } else if (holdsJson(text)) {
    kind = "text that holds JSON";
    body = element("pre", ...jsonParts(readJson(text), 0, inside(options, null)));
  } else {
    kind = text ? "text" : "empty text";
    body = element("pre.text", pickable(element("span", text), options));
  }
  const title = name && pickable(element("strong", name), options);
  const caption = element("p.caption", title, name && kind && " · ", kind);
  const view = element("div.value", caption, body, leftOut(more, "more character"));
  if (options.onPick) moveByArrows(view);
  return view;
}

/**
 * @param {ValueOptions} options
 * @param {Path[number]} key
 * @returns {ValueOptions}
 */
function inside(options, key) {
  return options.path ? { ...options, path: [...options.path, key] } : options;
}

/**
 * @param {Json} json
 * @param {number} depth
 * @param {ValueOptions} options
 * @returns {Child[]}
 */
function jsonParts(json, depth, options) {
  if ("source" in json) {
    const text = json.kind === "string" ? textOf(json.source) : "";
    // A letter that was written as an escape is shown as the letter.
    const source = text && json.source.includes("\\u") ? JSON.stringify(text) : json.source;
    if (!holdsJson(text)) return [pickable(element(`bdi.json-${json.kind}`, source), options)];
    const tag = pickable(element("span.json-note", "text that holds"), options);
    return [tag, " ", ...jsonParts(readJson(text), depth, inside(options, null))];
  }
  const [opener, closer] = json.kind === "object" ? "{}" : "[]";
  const widths = json.members.map(([key, member]) => ("source" in member ? `${key}${member.source}`.length : Infinity));
  const isShort = widths.reduce((sum, width) => sum + width, 0) <= ONE_LINE;
  if (!isShort && depth >= (options.openDepth ?? Infinity)) {
    const unfold = () => {
      const unfolded = element("span", ...jsonParts(json, depth, { ...options, openDepth: depth + 1 }));
      unfolded.tabIndex = -1;
      folded.replaceWith(unfolded);
      unfolded.focus();
    };
    const size = counted(json.members.length, json.kind === "object" ? "key" : "item");
    const folded = button("button.json-fold", unfold, `${opener} ${size} ${closer}`);
    return [folded];
  }
  const margin = (/** @type {number} */ level) => (isShort ? "" : `\n${"  ".repeat(Math.min(level, DEEPEST_INDENT))}`);
  const members = json.members.flatMap(([key, member], index) => [
    (index ? (isShort ? ", " : ",") : "") + margin(depth + 1),
    typeof key === "string" && pickable(element("bdi.json-key", JSON.stringify(key)), inside(options, key)),
    typeof key === "string" && ": ",
    ...jsonParts(member, depth + 1, inside(options, key)),
  ]);
  // Appended one by one: a long list would pass the limit on a call's arguments.
  const all = element("span");
  for (const part of members) if (part) all.append(part);
  return [pickable(element("span", opener), options), all, json.isCut ? "…" : margin(depth) + closer];
}

/**
 * Gives a value one stop for the Tab key, however many parts it has. The arrow keys move among them.
 * @param {HTMLElement} view
 */
function moveByArrows(view) {
  const parts = () => /** @type {HTMLElement[]} */ ([...view.querySelectorAll(".pickable, .json-fold")]);
  for (const part of parts().slice(1)) part.tabIndex = -1;
  view.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = parts();
    const from = /** @type {HTMLElement} */ (event.target);
    const next = all.includes(from) ? all[all.indexOf(from) + step] : all.find((part) => from.contains(part));
    if (!next) return;
    for (const part of all) part.tabIndex = part === next ? 0 : -1;
    next.focus();
  });
}
