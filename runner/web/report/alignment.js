// Lines up the steps of two executions, and says how the steps on each line differ.
// An agent seldom words a message the same way twice, so the calls decide the lines, and the messages fall in between.

import { holdsJson, readJson, textOf } from "../common/json.js";
import { TALKING_CALL } from "../common/passages.js";

/**
 * @import {Json} from "../common/json.js"
 * @import {CallStep, StepView, Value} from "page-types"
 */

/**
 * @typedef {object} Line
 * @property {[number | null, number | null]} places Where its steps stand in the two executions. One may have none.
 * @property {"same" | "wording" | "call"} kind What differs.
 * @property {string} words How the calls differ.
 * @property {boolean} failsOnOneSide
 */

const MAX_NAMED_KEYS = 4;

/**
 * @param {StepView | undefined} step
 * @returns {CallStep | undefined}
 */
export function asToolCall(step) {
  return step?.kind === "call" && step.name !== TALKING_CALL ? step : undefined;
}

/**
 * The lines, in order. Each step is on exactly one.
 * @param {StepView[]} before
 * @param {StepView[]} after
 * @returns {Line[]}
 */
export function alignedLines(before, after) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const numbered = (/** @type {string} */ text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  const [old, now] = [before, after].map((steps) => steps.map((step) => partsOfStep(step).map(numbered)));
  /** @type {(row: number, column: number) => number} */
  const likeness = (row, column) => {
    const [first, second, isCall] = [old[row], now[column], asToolCall(before[row])];
    if (first[0] !== second[0]) return isCall && asToolCall(after[column]) ? 2 : -Infinity;
    return (isCall ? 100 : 1) * (1 + Number(first[1] === second[1]) / 2 + Number(first[2] === second[2]) / 4);
  };
  return bestPlaces(before.length, after.length, likeness).map((places) => {
    const [row, column] = [places[0] ?? -1, places[1] ?? -1];
    const [first, second] = [asToolCall(before[row]), asToolCall(after[column])];
    const failsOnOneSide = Boolean(first?.failed) !== Boolean(second?.failed);
    const isSame = String(old[row]) === String(now[column]) && !failsOnOneSide;
    const kind = isSame ? "same" : first || second ? "call" : "wording";
    return { places, kind, words: kind === "call" ? differenceWords(first, second) : "", failsOnOneSide };
  });
}

/**
 * The pairing, in order, of two lists' places that has the most likeness in all. Of two as good, it pairs sooner.
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, column: number) => number} likeness
 */
function bestPlaces(rows, columns, likeness) {
  const best = Array.from({ length: rows + 1 }, () => new Float64Array(columns + 1));
  /** @type {(row: number, column: number) => number} */
  const paired = (row, column) => best[row + 1][column + 1] + likeness(row, column);
  for (let row = rows - 1; row >= 0; row--) {
    for (let column = columns - 1; column >= 0; column--) {
      best[row][column] = Math.max(paired(row, column), best[row + 1][column], best[row][column + 1]);
    }
  }
  /** @type {Line["places"][]} */
  const places = [];
  for (let row = 0, column = 0; row < rows || column < columns; ) {
    if (row < rows && column < columns && best[row][column] === paired(row, column)) places.push([row++, column++]);
    else if (row < rows && best[row][column] === best[row + 1][column]) places.push([row++, null]);
    else places.push([null, column++]);
  }
  return places;
}

/**
 * What a step is, and what went in and came out.
 * @param {StepView} step
 */
function partsOfStep(step) {
  if (step.kind !== "call") return [step.kind, step.text, `${step.more} ${step.agent}`];
  return [`call ${step.name}`, contentOfValue(step.inputs), `${contentOfValue(step.output)} ${step.agent}`];
}

/** @param {Value} value */
function contentOfValue({ json, more }) {
  return `${contentOfJson(readJson(json))} ${more}`;
}

/**
 * A text that is the same for equal values, whatever the order of their keys, and for 1 and 1.0.
 * @param {Json} json
 * @returns {string}
 */
function contentOfJson(json) {
  if ("source" in json) return json.source.replace(/\.0$/, "");
  const members = json.members.map(([key, member]) => `${JSON.stringify(key)}:${contentOfJson(member)}`);
  return `${json.kind}(${members.sort()})`;
}

/**
 * @param {CallStep | undefined} first
 * @param {CallStep | undefined} second
 */
function differenceWords(first, second) {
  if (!first || !second) {
    const call = /** @type {CallStep} */ (first ?? second);
    return `Only ${first ? "Before" : "After"} calls ${namedCall(call)} here`;
  }
  if (first.name !== second.name) return `Before calls ${namedCall(first)} here, and After calls ${namedCall(second)}`;
  const phrases = [
    first.agent !== second.agent && "is called by another agent",
    valueDifference("is given other inputs", first.inputs, second.inputs),
    first.failed === second.failed
      ? valueDifference("returns something else", first.output, second.output)
      : `fails only in ${first.failed ? "Before" : "After"}`,
  ];
  return `${first.name} ${phrases.filter(Boolean).join(" and ")}`;
}

/** @param {CallStep} call */
function namedCall({ name, failed }) {
  return failed ? `${name} (which fails)` : name;
}

/**
 * Some words if two values differ, with the keys under which they do.
 * @param {string} words
 * @param {Value} first
 * @param {Value} second
 */
function valueDifference(words, first, second) {
  if (contentOfValue(first) === contentOfValue(second)) return "";
  const [old, now] = [first, second].map(membersByKey);
  const keys = old && now ? [...new Set([...old.keys(), ...now.keys()])] : [];
  const differing = keys.filter((key) => old?.get(key) !== now?.get(key));
  const named = [...differing.slice(0, MAX_NAMED_KEYS), ...(differing.length > MAX_NAMED_KEYS ? ["…"] : [])];
  return named.length ? `${words} (${named.join(", ")})` : words;
}

/**
 * The content of each member of a whole object, which may be held in a text. Any other value has none.
 * @param {Value} value
 */
function membersByKey({ json, more }) {
  const tree = readJson(json[0] === '"' && holdsJson(textOf(json)) ? textOf(json) : json);
  if (more || tree.kind !== "object") return null;
  return new Map(tree.members.map(([key, member]) => [String(key), contentOfJson(member)]));
}
