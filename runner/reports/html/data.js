// The batch's data, as records.py and contents.py wrote it, and the questions that the filters ask of it.

/**
 * @typedef {"passing" | "not-passing" | "scored" | "unscored" | "failed"} State
 * @typedef {{text: string, isData: boolean, more: number}} Value Text, or data as JSON; `more` characters were cut.
 * @typedef {{score: number | null, text: string, info?: Value}} Indicator
 * @typedef {{message: string, file: string | null, line: number | null, column?: number | null}} Placed
 * @typedef {Placed & {kind: string, excerpt: string[] | null}} Failure
 * @typedef {{indicators?: Indicator[], error?: Failure, warnings?: (Placed & {code: string})[], more?: number}} Findings
 * @typedef {{words?: string, score?: number, each?: (number | null)[]} | null} Side A result, as a baseline holds it.
 * @typedef {{kind: "dropped" | "missing" | "rose" | "changed" | "appeared", before: Side, after: Side}} Change
 * @typedef {Findings & {state: State, score: number | null, change?: Change, bare?: true, words?: string}} Cell
 * @typedef {{position: number, id: string, request: string, cells: Cell[]}} Row
 * @typedef {Findings & {log?: string[][], logCount?: number, generated?: Value}} ResultDetail
 * @typedef {{agent: string, name: string, hint: string, parts: [string, Value][]}} Call
 */

/**
 * @typedef {object} Detail All but `results` is absent where the execution couldn't be read.
 * @property {ResultDetail[]} results
 * @property {string[][]} [facts]
 * @property {{role: string, text: Value}[]} [messages]
 * @property {number} [messageCount]
 * @property {Call[]} [calls]
 * @property {number} [callCount]
 * @property {[string, Value][]} [other]
 */

/** @param {string} name */
function embedded(name) {
  return JSON.parse(byId(`${name}-data`).textContent);
}

/** @type {Cell[]} Rows that have the same result share one. */
const sharedCells = embedded("cells");
/** @type {Record<number, string>} */
const packedDetails = Object.fromEntries(embedded("details"));
/** @type {{name: string, indicators: string[]}[]} */
const metrics = embedded("metrics");
/** @type {(number | null)[]} */
const passMarks = embedded("marks");
/** @type {(Change & {id: string, metric: number})[]} */
const missing = embedded("missing");
/** @type {Row[]} */
const rows = embedded("rows").map((/** @type {Omit<Row, "cells"> & {cells: number[]}} */ row) => ({
  ...row,
  cells: row.cells.map((number) => sharedCells[number]),
}));

/** @type {Record<State, {words: string, concern: number}>} */
const STATES = {
  failed: { words: "failed", concern: 3 },
  "not-passing": { words: "not passing", concern: 2 },
  unscored: { words: "unscored", concern: 1 },
  scored: { words: "scored", concern: 0 },
  passing: { words: "passing", concern: 0 },
};

/** The gravest first. */
const CHANGES = { dropped: "Dropped", missing: "Went missing", rose: "Rose", changed: "Changed", appeared: "Appeared" };

/**
 * @param {Row} row
 * @returns {Promise<Detail | null>} Null where it was left out of the page.
 */
async function detailOf(row) {
  if (!(row.position in packedDetails)) return null;
  const bytes = Uint8Array.from(atob(packedDetails[row.position]), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * The error, or else the justifications.
 * @param {Cell} cell
 */
function reasonOf(cell) {
  if (cell.error) return cell.error.message;
  return (cell.indicators ?? []).map((indicator) => indicator.text).filter(Boolean).join(" · ");
}

/** @param {Cell} cell */
function wordsOf(cell) {
  cell.words ??= [cell.error?.kind, reasonOf(cell), ...(cell.warnings ?? []).map((one) => `${one.code} ${one.message}`)]
    .join("\n")
    .toLowerCase();
  return cell.words;
}

/**
 * By a filter's id, and then its choice. Across several metrics, bad news needs one of them and good news needs all.
 * @type {Record<string, Record<string, (cells: Cell[], row: Row) => boolean>>}
 */
const FILTERS = {
  result: {
    passing: (cells) =>
      cells.some((cell) => cell.state === "passing") && cells.every((cell) => STATES[cell.state].concern === 0),
    "not-passing": (cells) => cells.some((cell) => cell.state === "not-passing"),
    scored: (cells) => cells.every((cell) => cell.score !== null),
    unscored: (cells) => cells.some((cell) => cell.state === "unscored"),
    failed: (cells) => cells.some((cell) => cell.state === "failed"),
  },
  change: {
    any: (cells) => cells.some((cell) => cell.change),
    dropped: (cells) => cells.some((cell) => cell.change?.kind === "dropped"),
    rose: (cells) => cells.some((cell) => cell.change?.kind === "rose"),
    none: (cells) => cells.every((cell) => !cell.change),
  },
  detail: { full: (_, row) => row.position in packedDetails },
};

/**
 * The rows that hold every word and meet every choice.
 * @param {string} search
 * @param {number[]} shown The metrics to look at.
 * @param {[string, string][]} choices
 */
function matchingRows(search, shown, choices) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const tests = choices.map(([filter, choice]) => FILTERS[filter][choice]);
  return rows.filter((row) => {
    const cells = shown.map((metric) => row.cells[metric]);
    if (!tests.every((test) => test(cells, row))) return false;
    const texts = words.length ? [`${row.id}\n${row.request}`.toLowerCase(), ...cells.map(wordsOf)] : [];
    return words.every((word) => texts.some((text) => text.includes(word)));
  });
}
