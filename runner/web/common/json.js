// Reads users' JSON for display. `JSON.parse` would round a large integer, reorder numeric keys, and refuse a cut text.

/**
 * @typedef {{kind: "object" | "array", members: [string | number, Json][], isCut: boolean}} Container
 * @typedef {{kind: "string" | "literal", source: string}} Scalar `source` is as it was written.
 * @typedef {Container | Scalar} Json
 */

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]|[^\s"[\]{},:\\]+/g;
const JSON_STRING = /^"([^"\\]*(?:\\.[^"\\]*)*)/;
const JSON_ESCAPE = /\\(u[\da-f]{4}|.)/gi;
/** @type {Record<string, string>} */
const CONTROL_ESCAPES = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
/** Deeper parts stay as one piece of text, since each level costs a call. */
const DEEPEST_JSON = 100;

/**
 * The tree of a JSON text, or of as much of one as there is.
 * @param {string} text
 * @returns {Json}
 */
export function readJson(text) {
  const tokens = [...text.matchAll(JSON_TOKEN)];
  let at = 0;

  /** @returns {Scalar} */
  function skipContainer() {
    const start = tokens[at - 1].index;
    for (let open = 1; open && at < tokens.length; at++) {
      open += Number("[{".includes(tokens[at][0])) - Number("]}".includes(tokens[at][0]));
    }
    return { kind: "literal", source: text.slice(start, tokens[at - 1].index + tokens[at - 1][0].length) };
  }

  /**
   * @param {number} depth
   * @returns {Json}
   */
  function read(depth) {
    const source = tokens[at++]?.[0] ?? "";
    if (source !== "{" && source !== "[") return { kind: source[0] === '"' ? "string" : "literal", source };
    if (depth > DEEPEST_JSON) return skipContainer();
    /** @type {Container["members"]} */
    const members = [];
    while (at < tokens.length && !"]}".includes(tokens[at][0])) {
      members.push([source === "{" ? textOf(tokens[at++][0]) : members.length, read(depth + 1)]);
    }
    return { kind: source === "{" ? "object" : "array", members, isCut: at++ >= tokens.length };
  }

  return read(0);
}

/**
 * JSON text with its escapes turned into the characters that they stand for.
 * @param {string} json
 */
export function unescaped(json) {
  return json.replace(JSON_ESCAPE, (_, code) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (CONTROL_ESCAPES[code] ?? code),
  );
}

/**
 * The text in a JSON string, which may lack its closing quote.
 * @param {string} source
 */
export function textOf(source) {
  try {
    if (source.endsWith('"')) return String(JSON.parse(source));
  } catch {
    // It was cut just after a quote of its own.
  }
  return unescaped(JSON_STRING.exec(source)?.[1] ?? source);
}

/**
 * Whether a text is itself a JSON object or list, which a script must parse before it can look inside.
 * @param {string} text
 */
export function holdsJson(text) {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * A value's keys and texts as a reader sees them, for searching.
 * @param {string} json
 */
export function plainText(json) {
  const text = json[0] === '"' ? textOf(json) : unescaped(json);
  // JSON text inside it has escapes of its own, and those of letters would hide a word.
  return text.replace(/\\u[\da-f]{4}/gi, unescaped);
}
