// What an open pair shows: its request, how each metric moved, and an execution from each batch, side by side.

import { button, decoration, element, highlight, leftOut } from "../common/dom.js";
import { executionView } from "../common/execution.js";
import { verdictView } from "../common/result.js";
import { unpacked } from "./page.js";
import { SIDE_TITLES, halvesView, sideBySide } from "./side-by-side.js";

/** @import {ComparedRun as Run, ExecutionView, PairView as Pair, RunSteps} from "page-types" */

/** @type {Run["side"][]} */
export const SIDES = ["before", "after"];
const MOVEMENTS = { worse: "dropped", better: "rose", same: "same", unpaired: "unpaired" };
/** The executions that are offered on each side of a pair. */
const MAX_OFFERED = 50;

/** @type {Run[]} By position. */
const runs = await unpacked("runs");
/** @type {Promise<Map<number, ExecutionView>> | undefined} */
let unpackedSteps;

/** The executions' steps, by position. They are most of the page, and are unpacked when they are first wanted. */
export function allSteps() {
  const entryOf = (/** @type {RunSteps} */ steps) => /** @type {const} */ ([steps.position, steps.execution]);
  return (unpackedSteps ??= unpacked("steps").then((all) => new Map(all.map(entryOf))));
}

/**
 * A pair's executions on one side, or else on both, the most telling first.
 * @param {Pair} pair
 * @param {Run["side"]} [side]
 */
export function runsOf(pair, side) {
  return (side ? [side] : SIDES).flatMap((own) => pair[own].runs).map((position) => runs[position]);
}

/**
 * What the task was, as one of its executions was asked.
 * @param {Pair} pair
 */
export function requestOf(pair) {
  return runsOf(pair).find(({ request }) => request)?.request ?? "";
}

/**
 * @param {Run} run
 * @param {string} metric
 */
export function resultOf(run, metric) {
  return run.results.find((result) => result.metric === metric) ?? run.results[0];
}

/** @param {Pair} pair */
export function differenceView({ moved, differenceText }) {
  const words = moved === "unpaired" ? "no pair" : moved === "same" ? "same" : differenceText;
  return element(`span.change.${MOVEMENTS[moved]}`, decoration("sign"), words);
}

/**
 * An open pair.
 * @param {Pair[]} judged The pair as each metric judged it. The first decides which executions are shown at first.
 * @param {Run | undefined} opened The execution that was asked for, if any.
 * @param {string[]} words Those of the search, which are marked.
 */
export async function pairView(judged, opened, words) {
  const [pair] = judged;
  const steps = await allSteps();
  /** @type {(Run | undefined)[]} */
  const shown = SIDES.map((side) => (opened?.side === side ? opened : runsOf(pair, side)[0]));
  const body = element("div");
  const draw = () => {
    const results = halvesView(shown.map((run) => [runView(run)]));
    highlight(results, words);
    const [before, after] = shown.map((run) => run && steps.get(run.position));
    const apart = () => halvesView(shown.map((run) => [run && aloneView(run, steps.get(run.position), words)]));
    body.replaceChildren(results, before && after ? sideBySide(before, after, words) : apart());
  };
  draw();
  const choosers = SIDES.map((side, index) =>
    chooserView(pair, side, shown[index], (run) => {
      shown[index] = run;
      draw();
    }),
  );
  const request = opened?.request || requestOf(pair);
  const heading = element(
    "div.task",
    request && element("p.text", request),
    element("p.notes", opened && element("span", "Pair ", element("code", pair.id)), ...judged.map(movementView)),
  );
  highlight(heading, words);
  return element("div.pair", heading, element("div.halves.choosers", ...choosers), body);
}

/** @param {Pair} pair */
function movementView(pair) {
  const figures = pair.difference === null ? "" : `${pair.before.text} → ${pair.after.text} `;
  return element("span", element("strong", pair.metric), " ", figures, differenceView(pair));
}

/**
 * A side's title, with a button for each of its executions.
 * @param {Pair} pair
 * @param {Run["side"]} side
 * @param {Run | undefined} first The one that is shown at first.
 * @param {(run: Run) => void} show
 */
function chooserView(pair, side, first, show) {
  const own = runsOf(pair, side);
  const offered = own.filter((run, index) => index < MAX_OFFERED || run === first);
  const buttons = offered.map((run) => {
    const press = () => {
      for (const other of buttons) other.ariaPressed = String(other === made);
      show(run);
    };
    const made = button("button", press, element("code", run.id), " ", verdictView(resultOf(run, pair.metric)));
    made.ariaPressed = String(run === first);
    return made;
  });
  const more = own.length - offered.length + pair[side].more;
  const choices = own.length > 1 ? buttons : own.map((run) => element("code", run.id));
  return element("div.buttons.row", element("h3", SIDE_TITLES[side]), ...choices, leftOut(more, "more execution"));
}

/** @param {Run | undefined} run */
function runView(run) {
  if (!run) return element("p.small", "No execution.");
  const lines = run.results.map((result) =>
    element(
      "div",
      element("div.heading", element("h4", result.metric), verdictView(result)),
      element("p.text", result.reason),
    ),
  );
  return element("div.result", ...lines);
}

/**
 * The steps of an execution that has nothing to be lined up with, or why it has none.
 * @param {Run} run
 * @param {ExecutionView | undefined} execution
 * @param {string[]} words
 */
function aloneView(run, execution, words) {
  if (execution) return element("div.alone", executionView(execution, { words }));
  return element("p.notice.alone", `The steps of ${run.id} aren't shown: ${run.absence}.`);
}
