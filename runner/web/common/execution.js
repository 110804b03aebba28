// One execution, told as a story: its messages, thoughts and calls in the order in which they happened.

import { button, clipped, counted, decoration, element, foldable, highlight, leftOut } from "./dom.js";
import { readJson, textOf } from "./json.js";
import { outlineView } from "./outline.js";
import { bestHits, passagesIn, stepPassages } from "./passages.js";
import { pickable, valueView } from "./value.js";

/**
 * @import {Json} from "./json.js"
 * @import {CallStep, ExecutionView, MessageStep, StepView, Value} from "page-types"
 * @import {Picked, ValueOptions} from "./value.js"
 */

/**
 * @typedef {object} ViewOptions
 * @property {(picked: Picked & {step?: StepView}) => void} [onPick] Told of a clicked value that a script can read.
 * @property {string[]} [words] Words to mark. The calls that hold one are unfolded.
 * @property {string | null} [place] The only one of the `PLACES` in which to mark them.
 */

const SPEAKERS = { user: "User", agent: "Agent", thought: "Thought", call: "Call" };
const PREVIEW_LENGTH = 200;

/**
 * The view of an execution.
 * @param {ExecutionView} execution
 * @param {ViewOptions} options
 */
export function executionView(execution, { onPick, words = [], place = null } = {}) {
  const { facts, gaps, steps, moreSteps, isOrderKnown, other } = execution;
  const list = stepsView(steps, onPick);
  const items = /** @type {HTMLElement[]} */ ([...list.children]);
  const hits = words.length ? markedHits(steps, items, words, place) : [];
  const stops = steps.map((step, index) => ({ step, item: items[index], ...summaryOf(step) }));
  const rest = other.map(([name, path, value]) => {
    const view = foldable([name], valueView("", value, { path, onPick }));
    const [hit] = path && !place ? highlight([...view.querySelectorAll("pre")], words) : [];
    if (!hits.length) hit?.mark.classList.add("current");
    return view;
  });
  const known = gaps.length ? [...facts, ["Gaps", gaps.join(", ")]] : facts;
  return element(
    "div.execution-view",
    element("div.steps-heading", element("h3", "Steps"), tallyOf(steps), unfoldingButton(list)),
    !isOrderKnown && element("p.caption", "This source doesn't say where the calls stand among the messages."),
    steps.some((step) => !step.path || step.started) &&
      element("p.caption", "A script can't see the times, nor the steps with a dashed edge."),
    outlineView(stops, hits),
    steps.length ? list : element("p.caption", "It has no message and no call."),
    leftOut(moreSteps, "later step"),
    element("h3", "About this execution"),
    element("dl.facts", ...known.flatMap(([name, text]) => [element("dt", name), element("dd.text", text)])),
    ...rest,
  );
}

/**
 * Whether the page lacks some of an execution's steps, or the end of a text in one.
 * @param {ExecutionView} execution
 */
export function isCut({ steps, moreSteps }) {
  const cuts = steps.map((step) => (step.kind === "call" ? step.inputs.more + step.output.more : step.more));
  return moreSteps > 0 || cuts.some(Boolean);
}

/**
 * Marks a search's words in the steps, and gives the marks. The hit that a list shows is the `current` one.
 * @param {StepView[]} steps
 * @param {HTMLElement[]} items The steps, as they were drawn.
 * @param {string[]} words
 * @param {string | null} place
 */
function markedHits(steps, items, words, place) {
  const passages = steps.flatMap((step, index) => {
    const parts = [...items[index].querySelectorAll("p.text, .call-line strong, pre")];
    // A call has its name and inputs, and then its output.
    const halves = [parts.slice(0, 2), parts.slice(2)];
    return stepPassages(step).map((passage, half) => ({ ...passage, parts: halves[half] }));
  });
  const marked = passagesIn(passages, place).map((passage) => ({ ...passage, marks: highlight(passage.parts, words) }));
  const [best] = bestHits(marked, words).hits;
  best?.marks.toSorted((first, second) => first.rank - second.rank)[0]?.mark.classList.add("current");
  return marked.flatMap(({ marks }) => marks.map(({ mark }) => mark));
}

/**
 * A step's line in the outline.
 * @param {StepView} step
 */
function summaryOf(step) {
  if (step.kind !== "call") return { title: SPEAKERS[step.kind], gist: step.text };
  return { title: step.name || "(no name)", gist: preview(step.failed ? step.output : step.inputs) };
}

/** @param {StepView[]} steps */
function tallyOf(steps) {
  const calls = steps.filter((step) => step.kind === "call");
  const failed = calls.filter((call) => call.failed).length;
  const messages = steps.filter(({ kind }) => kind === "user" || kind === "agent");
  return element(
    "p.caption",
    `${counted(messages.length, "message")} · ${counted(calls.length, "call")}`,
    failed > 0 && element("span.failures", `, ${failed} failed`),
  );
}

/** @param {HTMLElement} list */
function unfoldingButton(list) {
  const calls = [...list.querySelectorAll("details")];
  const toggle = () => {
    const isUnfolding = made.textContent === "Unfold all";
    for (const call of calls) call.open = isUnfolding;
    made.textContent = isUnfolding ? "Fold all" : "Unfold all";
  };
  const made = button("button.unfold", toggle, "Unfold all");
  return calls.length > 0 && made;
}

/**
 * @param {StepView[]} steps
 * @param {ViewOptions["onPick"]} onPick
 */
function stepsView(steps, onPick) {
  const list = element("ol.steps");
  let agent = "";
  for (const step of steps) {
    const isNewAgent = Boolean(step.agent) && step.agent !== agent;
    agent = step.agent || agent;
    /** @type {ValueOptions} */
    const options = { path: step.path, onPick: onPick && ((picked) => onPick({ ...picked, step })) };
    const item = element(
      `li.step.${step.kind}`,
      isNewAgent && element("p.agent-name", element("bdi", agent)),
      element("p.speaker", SPEAKERS[step.kind], timeOf(step)),
      step.kind === "call" ? callView(step, options) : saidView(step, options),
    );
    item.classList.toggle("outside-payload", !step.path);
    list.append(item);
  }
  return list;
}

/** @param {StepView} step */
function timeOf({ started, duration }) {
  const clock = started && element("time", started.slice(11, 19));
  if (clock) clock.title = started;
  return element("span.when", clock, duration && element("span", duration));
}

/**
 * @param {MessageStep} step
 * @param {ValueOptions} options
 */
function saidView({ text, more, lostCall }, options) {
  const said = text ? element("p.text", pickable(element("span", text), options)) : element("p.caption", "No text");
  const loss = lostCall && element("p.caption", `It chose ${lostCall}, but the source has no row for that call.`);
  return element("div.step-body", said, leftOut(more, "more character"), loss);
}

/**
 * @param {CallStep} call
 * @param {ValueOptions} options
 */
function callView(call, options) {
  const partView = (/** @type {"inputs" | "output"} */ key) =>
    valueView(key, call[key], { ...options, path: call.path && [...call.path, key] });
  const returned = preview(call.output) || element("span.nothing", "(empty)");
  const view = foldable(
    [
      element(
        "span.call-line",
        element("strong.text", call.name || "(no name)"),
        call.failed && element("span.failed-tag", "failed"),
        element("span.preview", " ", preview(call.inputs)),
      ),
      element("span.call-line.preview", decoration("returns"), returned),
    ],
    partView("inputs"),
    partView("output"),
  );
  view.classList.add("step-body");
  view.classList.toggle("has-failed", call.failed);
  return view;
}

/**
 * The start of a value on one line, without the quotes and the outer braces.
 * @param {Value} value
 */
function preview({ json }) {
  const start = json.slice(0, 4 * PREVIEW_LENGTH);
  const line = brief(readJson(start), true).replace(/\s+/g, " ");
  return clipped(start === json ? line : `${line}…`, PREVIEW_LENGTH);
}

/**
 * @param {Json} json
 * @param {boolean} isOutermost
 * @returns {string}
 */
function brief(json, isOutermost = false) {
  if ("source" in json) return json.kind === "string" ? textOf(json.source) : json.source;
  if (json.kind === "array") return `[${json.members.map(([, item]) => brief(item)).join(", ")}]`;
  const members = json.members.map(([key, member]) => `${key}: ${brief(member)}`).join(", ");
  return isOutermost ? members : `{${members}}`;
}
