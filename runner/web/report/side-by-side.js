// The steps of two executions, line by line, led by where they part. Each step is drawn as the report draws it.

import { button, element } from "../common/dom.js";
import { executionView, isCut } from "../common/execution.js";
import { alignedLines, asToolCall } from "./alignment.js";

/**
 * @import {Child} from "../common/dom.js"
 * @import {Line} from "./alignment.js"
 * @import {ExecutionView} from "page-types"
 */

export const SIDE_TITLES = { before: "Before", after: "After" };

/**
 * Two columns. Where they are too narrow to stand side by side, each says which it is.
 * @param {Child[][]} halves
 */
export function halvesView(halves) {
  const named = Object.values(SIDE_TITLES).map((title, side) =>
    element("div", halves[side].some(Boolean) && element("span.side-name", title), ...halves[side]),
  );
  return element("div.halves", ...named);
}

/**
 * @param {ExecutionView} before
 * @param {ExecutionView} after
 * @param {string[]} words Those of the search, which are marked.
 */
export function sideBySide(before, after, words) {
  const drawn = [before, after].map((execution) => drawnParts(execution, words));
  const lines = alignedLines(before.steps, after.steps);
  const views = lines.map(({ places, kind, words }) => {
    const steps = places.map((place, side) => (place === null ? [] : [drawn[side].steps[place]]));
    const view = element(`div.line.line-${kind}`, words && element("p.how.text", words), halvesView(steps));
    view.tabIndex = -1;
    return view;
  });
  const differing = views.filter((_, index) => lines[index].kind === "call");
  let next = 0;
  const goTo = (/** @type {HTMLElement} */ view) => {
    next = (differing.indexOf(view) + 1) % differing.length;
    view.focus({ preventScroll: true });
    view.scrollIntoView({ block: "center" });
  };
  const stepper = button("button", () => goTo(differing[next]), "Next call that differs");
  return element(
    "div.side-by-side",
    element("div.parting.notice", ...partingViews(lines, [before, after], (index) => goTo(views[index]))),
    halvesView(drawn.map(({ head }) => [head])),
    element(
      "div.column-titles",
      ...Object.values(SIDE_TITLES).map((title) => element("strong", title)),
      differing.length > 1 && element("span.buttons", stepper),
    ),
    ...views,
    halvesView(drawn.map(({ foot }) => [foot])),
  );
}

/**
 * The view of an execution, taken apart into its steps, and what stands above and below them.
 * @param {ExecutionView} execution
 * @param {string[]} words
 */
function drawnParts(execution, words) {
  const view = executionView(execution, { words });
  const framed = (/** @type {Element[]} */ ...parts) => element("div.execution-view", ...parts);
  const parts = [...view.children];
  const at = parts.findIndex((part) => part.querySelector("li.step"));
  const steps = [...view.querySelectorAll("li.step")].map((step) => framed(element("ol.steps", step)));
  return { head: framed(...parts.slice(0, Math.max(at, 0))), steps, foot: framed(...parts.slice(at + 1)) };
}

/**
 * Says where the calls first differ, and where one first fails on one side alone; or else, what is alike.
 * @param {Line[]} lines
 * @param {ExecutionView[]} executions
 * @param {(index: number) => void} goTo
 */
function partingViews(lines, executions, goTo) {
  const lead = (/** @type {string} */ opening, /** @type {number} */ index, words = lines[index].words) =>
    element("p", element("strong", opening), " ", button("button.link.text", () => goTo(index), words));
  const parting = lines.findIndex(({ kind }) => kind === "call");
  if (parting >= 0) {
    const alike = lines.slice(0, parting).filter(({ places }) => asToolCall(executions[0].steps[places[0] ?? -1]));
    const failing = lines.findIndex(({ failsOnOneSide }) => failsOnOneSide);
    return [lead(`They part at call ${alike.length + 1}:`, parting), failing > parting && lead("Later:", failing)];
  }
  const extent = executions.some(isCut) ? ", as far as this page holds them." : ".";
  const reworded = lines.findIndex(({ kind }) => kind === "wording");
  if (reworded < 0) return [element("p", element("strong", `The steps are the same${extent}`))];
  return [lead(`No call differs${extent}`, reworded, "Go to where the messages first do.")];
}
