// The questions that both pages ask of a result, its label and its change, and the words for them in a menu.

import { CONCERN } from "./result.js";

/**
 * @import {Cell, ChangeView} from "page-types"
 * @typedef {Pick<Cell, "score" | "label"> & Partial<Pick<Cell, "state">>
 *   & {change?: Pick<ChangeView, "kind" | "isFlip">}} Filtered A result that isn't in yet has no state.
 */

/** Each filter's choices, as the address holds them, with their words. */
export const MENUS = {
  result: {
    passing: "Passing", "not-passing": "Not passing", scored: "Counted", uncounted: "Not counted",
    incomplete: "Incomplete", unscored: "Unscored", failed: "Failed",
  },
  label: {
    any: "Labelled", pass: "Labelled pass", fail: "Labelled fail", none: "No label", disagrees: "Verdict disagrees",
    "false-pass": "False pass", "false-fail": "False fail", "true-pass": "True pass", "true-fail": "True fail",
  },
  change: { any: "Changed", dropped: "Dropped", rose: "Rose", flipped: "Verdict flipped", none: "Unchanged" },
};
/** The choices that find nothing where no metric has a pass mark. */
export const NEED_A_VERDICT = /passing|disagrees|^true-|^false-/;

/**
 * Whether an execution's results meet a choice. Across several metrics, bad news needs one and good news needs all.
 * @type {Record<string, (choice: string, results: Filtered[]) => boolean>}
 */
export const RESULT_FILTERS = {
  result(choice, results) {
    if (choice === "scored") return results.every(isCounted);
    if (choice === "uncounted") return results.some((result) => result.state && !isCounted(result));
    const isClean = choice !== "passing" || results.every(({ state }) => state && CONCERN[state] === 0);
    return isClean && results.some(({ state }) => state === choice);
  },
  label(choice, results) {
    if (choice === "none") return results.every(({ label }) => !label);
    if (choice === "disagrees") return results.some(disagrees);
    return results.some((result) => result.label && ["any", result.label.word, agreementOf(result)].includes(choice));
  },
  change(choice, results) {
    if (choice === "none") return results.every(({ change }) => !change);
    if (choice === "flipped") return results.some(({ change }) => change?.isFlip);
    return results.some(({ change }) => change && (choice === "any" || change.kind === choice));
  },
};

/**
 * Whether a result is in the mean and the pass rate.
 * @param {Filtered} result
 */
export function isCounted({ state, score }) {
  return score !== null && state !== "incomplete";
}

/**
 * Whether a result's verdict is the opposite of its label.
 * @param {Filtered} result
 */
export function disagrees(result) {
  return agreementOf(result).startsWith("false");
}

/**
 * A result's place in the confusion table, if it has both a verdict and a label.
 * @param {Filtered} result
 */
function agreementOf({ state, label }) {
  const said = state === "passing" ? "pass" : state === "not-passing" ? "fail" : null;
  return said && label ? `${said === label.word}-${said}` : "";
}
