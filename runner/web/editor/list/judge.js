// A judged metric's missing answers. They are recorded only when the author asks, and up to a number that they set.

import { call, stream } from "../api.js";
import { openDialog, textField } from "../dialogs.js";
import { button, counted, element, fill, having, ignoreSecondClicks, part, thousands } from "../dom.js";
import { attempt, noticeFailure, notify } from "../notices.js";
import { computed, effect } from "../reactive.js";
import { Task } from "../resource.js";
import { batch, finishedRows } from "../scores.js";
import { basis, chosen, rescore } from "../state.js";

/** @import {Api, RecordingStep} from "page-types" */

const NO_MODEL =
  "Start the editor with --judge-url and --judge-model, or set METRICRIG_JUDGE_URL and METRICRIG_JUDGE_MODEL. " +
  "A key goes in METRICRIG_JUDGE_KEY.";

/** A recording goes on whatever changes in the page, as its answers are paid for. */
const recording = new Task(
  () => ({}),
  (_, abort, /** @type {Api["record"][0]} */ asked) => record(asked, abort),
);
/** The judge's answers in the last batch to be finished. */
const lastBatch = computed(
  () => batch.last,
  (_, next) => Boolean(next) && !next?.done,
);

export function setUpJudge() {
  // The button stays while the text changes, so that a press on it isn't lost.
  const says = element("span");
  const act = button("button", () => (recording.isRunning ? recording.stop() : attempt("record", ask)));
  fill(part("judge"), says, act);
  ignoreSecondClicks(act);
  noticeFailure(recording);
  effect(() => {
    const { missing = 0, replayed = 0, models = [] } = lastBatch.value?.usage ?? {};
    const text =
      (recording.isRunning && (recording.value ?? "Asking the model…")) ||
      (missing && `${counted(missing, "answer")} of the judge missing`) ||
      (replayed && `${counted(replayed, "answer")} from ${models.join(", ")}`);
    part("judge").hidden = !text;
    part("judge").classList.toggle("stale", !recording.isRunning && !finishedRows.value);
    fill(says, text || "");
    act.hidden = !recording.isRunning && !missing;
    fill(act, recording.isRunning ? "Stop" : "Record…");
  });
}

async function ask() {
  const { model } = await call("model");
  const [usage, draft] = [lastBatch.value?.usage, basis.value?.draft];
  if (!model) return openDialog("No model is named", [element("p", NO_MODEL)]);
  if (!usage || !draft) return;
  const cap = textField("Ask at most this many calls", String(usage.missing));
  having(cap.input, { type: "number", min: 1 });
  const choices = [having(element("option", "Every execution"), { value: "" })];
  if (chosen.value !== null) choices.push(having(element("option", "Only the chosen one"), { value: "chosen" }));
  const which = /** @type {HTMLSelectElement} */ (element("select", ...choices));
  const estimate =
    `At least ${counted(usage.missing, "call")}, of ${counted(usage.missing_characters, "character")} in all, ` +
    `would go to ${model.name} at ${model.address}. The prompts hold data from the executions.`;
  async function submit() {
    const asked = { draft, execution: which.value ? chosen.value : null, max_calls: Number(cap.input.value) };
    recording.run(asked).then(rescore);
  }
  const content = [element("p.text", estimate), element("label.stacked", "For", which), cap.label];
  openDialog("Record the judge's answers", content, { name: "Record", submit });
}

/**
 * Records, and says how far it has come.
 * @param {Api["record"][0]} asked
 * @param {AbortSignal} abort
 */
async function* record(asked, abort) {
  let [last, moved] = [/** @type {RecordingStep | undefined} */ (undefined), Date.now()];
  for await (const step of stream("record", asked, abort)) {
    if (step.done !== last?.done || step.total !== last.total || step.pause) moved = Date.now();
    yield progressOf((last = step), Math.floor((Date.now() - moved) / 1000));
  }
  if (!last) return;
  const { asked: calls, refused, prompt_tokens, completion_tokens } = last.usage;
  const summary = [
    `Asked ${counted(calls, "call")}, for ${counted(prompt_tokens + completion_tokens, "token")}.`,
    refused && `${thousands(refused)} refused.`,
    last.failure && `The first that still fails is ${last.failure}`,
  ];
  notify("record", summary.filter(Boolean).join(" "), { tone: last.failure ? "warn" : "good" });
}

/**
 * @param {RecordingStep} step
 * @param {number} seconds Since the recording last moved on.
 */
function progressOf({ done, total, awaited, pause }, seconds) {
  if (total === null) return `Waiting for an earlier recording's answers, which are paid for… ${seconds} s`;
  const count = `Recording… ${thousands(done)} of ${thousands(total)}`;
  if (pause) return `${count}. The judge asked for a pause: ${pause} s left.`;
  return awaited && seconds ? `${count}. Waited ${seconds} s for ${counted(awaited, "answer")}.` : count;
}
