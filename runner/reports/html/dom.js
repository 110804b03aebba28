// Building blocks. The page's scripts are joined into one module, in the order that report.py gives.
// Users' text reaches the page only through `element`, and so only ever as text.

/** @typedef {Node | string | false | null | undefined} Child */

const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\p{Surrogate}]/gu;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|\[\s*\]|\{\s*\}|[[\]{},:]|[^\s"[\]{},:]+/g;
const DEEPEST_INDENT = 20;

/**
 * Spells control characters and halves of an emoji as escapes, as the terminal does.
 * @param {string} text
 */
function printable(text) {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/**
 * @param {string} selector A tag with any classes, such as `p.small`.
 * @param {...Child} children
 */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const child of children) {
    if (child) made.append(typeof child === "string" ? printable(child) : child);
  }
  return made;
}

/**
 * @param {string} selector
 * @param {() => void} act
 * @param {...Child} children
 */
function button(selector, act, ...children) {
  const made = element(selector, ...children);
  made.setAttribute("type", "button");
  made.addEventListener("click", act);
  return made;
}

/**
 * The key that was pressed, unless it is part of one of the browser's own shortcuts.
 * @param {KeyboardEvent} event
 */
function plainKey(event) {
  return event.altKey || event.ctrlKey || event.metaKey || event.shiftKey ? "" : event.key;
}

/**
 * Something for the eye alone. The style sheet draws it.
 * @param {string} name
 */
function decoration(name) {
  const made = element(`span.${name}`);
  made.setAttribute("aria-hidden", "true");
  return made;
}

/**
 * A button that is really `disabled` would lose the keyboard's focus as its user reached the end.
 * @param {Element} control
 * @param {boolean} isAvailable
 */
function setAvailable(control, isAvailable) {
  control.setAttribute("aria-disabled", String(!isAvailable));
}

/**
 * @param {string} id
 * @returns {any}
 */
function byId(id) {
  return document.getElementById(id);
}

/**
 * A name that may fold after its underscores.
 * @param {string} name
 */
function foldingName(name) {
  return name.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);
}

/** @param {number} count */
function thousands(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Lays JSON out token by token, so that numbers keep their digits and a text that was cut still shows.
 * @param {string} json
 */
function indented(json) {
  let depth = 0;
  const margin = () => "\n" + "  ".repeat(Math.min(depth, DEEPEST_INDENT));
  const laidOut = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") {
      depth++;
      return token + margin();
    }
    if (token === "}" || token === "]") {
      depth--;
      return margin() + token;
    }
    return token === "," ? "," + margin() : token === ":" ? ": " : token;
  });
  return laidOut.join("");
}
