// The questions that the address can ask of a row, and the order in which rows are first listed.

import { thousands } from "../common/dom.js";
import { RESULT_FILTERS, isCounted } from "../common/filters.js";
import { CONCERN } from "../common/result.js";
import { choice } from "./address.js";
import { detailed, findings, metrics, rows } from "./data.js";
import { compare } from "./table.js";
import { describeTrait, hasTrait } from "./traits.js";

/**
 * @import {Cell, Row} from "page-types"
 * @typedef {(value: string, cells: Cell[], row: Row) => boolean} Filter `cells` are those of the metrics shown.
 */

const MAX_OPTIONS = 1000;

/** @type {Record<string, Filter>} */
const FILTERS = {
  ...RESULT_FILTERS,
  scores(value, cells) {
    const [low, high = low] = value.split("_").map(Number);
    return cells.some((cell) => isCounted(cell) && low <= Number(cell.score) && Number(cell.score) <= high);
  },
  finding: (value, cells) => cells.some((cell) => cell.findings?.includes(value)),
  where: (value, _, row) => hasTrait(value, row.position),
  tool: (value, _, row) => row.tools.includes(value),
  field: (value, _, row) => valuesOf(row, value).length > 0,
  value: (value, _, row) => valuesOf(row, choice("field") ?? "").some((own) => own === value || isInRange(own, value)),
  detail: (_, __, row) => detailed.has(row.position),
};

export const FILTER_NAMES = Object.keys(FILTERS);

/**
 * Whether a value is a number in a range of `--by`, such as "3 to 5".
 * @param {string} value
 * @param {string} range
 */
function isInRange(value, range) {
  const [low, high] = range.split(" to ").map(Number);
  return low <= Number(value) && Number(value) <= high;
}

/**
 * The rows that meet every filter in the address.
 * @param {number[]} shown The metrics to look at.
 */
export function filteredRows(shown) {
  const chosen = FILTER_NAMES.filter(choice).map((name) => ({ filter: FILTERS[name], value: choice(name) ?? "" }));
  return rows.filter((row) => {
    const cells = shown.map((metric) => row.cells[metric]);
    return chosen.every(({ filter, value }) => filter(value, cells, row));
  });
}

/** @type {Record<string, (value: string) => string>} Words for the filters that have no menu. */
export const FILTER_WORDS = {
  finding: (value) => (Object.hasOwn(findings, value) ? findings[value] : "An unknown finding"),
  where: describeTrait,
  scores(value) {
    // Each metric rounds a score so as to keep it off its own pass mark.
    const cells = rows.flatMap((row) => shownMetrics().map((metric) => row.cells[metric]));
    const shownAs = (/** @type {string} */ end) => cells.find(({ score }) => score === Number(end))?.scoreText ?? end;
    return `Score ${value.split("_").map(shownAs).join(" to ")}`;
  },
};

/** The metric that the address names, or else all. */
export function shownMetrics() {
  const metric = metrics.findIndex(({ name }) => name === choice("metric"));
  return metric < 0 ? [...metrics.keys()] : [metric];
}

/**
 * @param {Row} row
 * @param {string} field
 */
export function valuesOf(row, field) {
  return Object.hasOwn(row.fields, field) ? row.fields[field] : [];
}

/**
 * A menu's options: the values that rows have, each with its count. Of very many, the commonest.
 * @param {(row: Row) => string[]} values
 * @returns {[string, string][]}
 */
export function optionsOf(values) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const row of rows) for (const value of values(row)) counts.set(value, (counts.get(value) ?? 0) + 1);
  const commonest = [...counts].sort(([, first], [, second]) => second - first).slice(0, MAX_OPTIONS);
  commonest.sort(([first], [second]) => compare(first, second));
  /** @type {[string, string][]} */
  const options = commonest
    .filter(([value]) => value)
    .map(([value, count]) => [value, `${value} (${thousands(count)})`]);
  const others = counts.size - commonest.length;
  return others ? [...options, ["", `Search finds the other ${thousands(others)}`]] : options;
}

/** @param {number[]} shown */
export function hasVerdicts(shown) {
  return rows.some((row) => shown.some((metric) => row.cells[metric].state.endsWith("passing")));
}

/**
 * Rows with the worst first: those that pass the fewest metrics, then those with no verdict, then the lowest scores.
 * Where no metric has a pass mark, the lowest scores lead, and rows with no score come last.
 * @param {Row[]} found
 * @param {number[]} shown
 */
export function worstFirst(found, shown) {
  const isJudged = hasVerdicts(shown);
  const ranges = shown.map(scoreRange);
  const keyed = found.map((row) => {
    const cells = shown.map((metric) => row.cells[metric]);
    const shares = cells.flatMap(({ score }, index) => (score === null ? [] : ranges[index](score)));
    return {
      row,
      failures: cells.filter((cell) => cell.state === "not-passing").length,
      concern: isJudged ? Math.max(...cells.map((cell) => CONCERN[cell.state])) : 0,
      share: shares.length ? shares.reduce((sum, share) => sum + share) / shares.length : 2,
    };
  });
  keyed.sort((a, b) => b.failures - a.failures || b.concern - a.concern || a.share - b.share);
  return keyed.map(({ row }) => row);
}

/**
 * Places a metric's scores between 0 and 1, so that metrics on different scales weigh the same.
 * @param {number} metric
 */
function scoreRange(metric) {
  const scores = Float64Array.from(rows.flatMap((row) => row.cells[metric].score ?? [])).sort();
  const [low, high] = [scores[0], scores[scores.length - 1]];
  return (/** @type {number} */ score) => (high > low ? (score - low) / (high - low) : 1);
}
