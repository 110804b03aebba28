// A result, as the report and the editor both draw it. A sign and words say all that a colour does.

import { counted, decoration, element, foldable, leftOut, thousands } from "./dom.js";
import { valueView } from "./value.js";

/** @import {IndicatorView, Problem, ResultView, State, Verdict} from "page-types" */

/** @type {Record<State, number>} How bad the news is. */
export const CONCERN = { "not-passing": 4, failed: 3, unscored: 2, incomplete: 1, scored: 0, passing: 0 };
const SHORT_LOG = 3;

/**
 * A result's sign, its state in words, and its score.
 * @param {Verdict} result
 */
export function verdictView({ state, score, scoreText }) {
  const words = state.replace("-", " ");
  const shown = score === null ? [words] : [element("span.words", `${words} `), element("span.number", scoreText)];
  return element(`span.verdict.${state}`, decoration("sign"), ...shown);
}

/**
 * Why a result is what it is: its error or its justifications, its warnings, and its log.
 * @param {ResultView} result
 */
export function reasonViews({ error, indicators = [], warnings = [], more = 0, generated, log, logCount = 0 }) {
  return [
    error && problemView(error),
    ...indicators.map(indicatorView),
    ...warnings.map(problemView),
    more > 0 && element("p.left-out", `Indicators and warnings left out of this page: ${thousands(more)}.`),
    generated && foldable(["generated_response"], valueView("", generated)),
    log && logView(log, logCount),
  ];
}

/**
 * The error, or else the justifications, with that of the lowest score first.
 * @param {ResultView} result
 */
export function reasonOf({ error, indicators = [] }) {
  if (error) return error.message;
  const worstFirst = indicators.toSorted((first, second) => (first.score ?? -Infinity) - (second.score ?? -Infinity));
  return worstFirst.flatMap(({ text }) => text || []).join(" · ");
}

/** @param {IndicatorView} indicator */
function indicatorView({ name, scoreText, mark, isUnder, text, info }) {
  const note = mark && element(isUnder ? "span.under" : "span", ` · ${isUnder ? "under its " : ""}pass mark ${mark}`);
  return element(
    "div.indicator",
    name && element("p.small", element("strong", name), ` · ${scoreText}`, note),
    text ? element("p.text", text) : element("p.small", "No justification."),
    info && foldable(["additionalInfo"], valueView("", info)),
  );
}

/** @param {Problem} problem */
function problemView({ code, severity, message, file, line, column, excerpt }) {
  return element(
    `div.problem.${severity === "error" ? "bad" : "warn"}`,
    element("strong", code),
    line !== null && element("span.small", " ", [file, line, column].filter(Boolean).join(":")),
    element("p.text", message),
    excerpt && element("pre", excerpt[0], element("mark", excerpt[1]), excerpt[2]),
  );
}

/**
 * @param {[string, string][]} log Its last lines.
 * @param {number} count How many lines it had.
 */
function logView(log, count) {
  const lines = element("pre", log.map(([level, message]) => `${level.padEnd(5)} ${message}`).join("\n"));
  const summary = ["Log ", element("span.small", counted(count, "line"))];
  const view = foldable(summary, leftOut(count - log.length, "earlier line"), lines);
  view.classList.add("log");
  view.toggleAttribute("open", count <= SHORT_LOG && log.every(([, message]) => message.length < 200));
  return view;
}
