// Labelling the chosen execution. Each label goes straight to NAME.labels.csv, which `metricrig eval` reads.

import { counted, field, ignoreSecondClicks, part } from "../dom.js";
import { areLabelsKnown, labels, labelsFile, unwrittenLabels, writeLabel } from "../labels.js";
import { isQueued, offer, offerNext, setUpQueue } from "../list/queue.js";
import { notice, noticeFailure, notify } from "../notices.js";
import { computed, effect, signal } from "../reactive.js";
import { choose, chosen, digestOf, metric, opened } from "../state.js";
import { holdNote, noteOf, setUpNote } from "./note.js";

/**
 * @typedef {"pass" | "fail" | null} Word A label, or none.
 * @typedef {{metric: string, execution: string, digest?: string, before: Word, after: Word, wasQueued: boolean}} Given
 */

/** The labels that were given or taken away in this tab, oldest first. */
const given = signal(/** @type {Given[]} */ ([]));
/** The one that Undo takes back. */
const latest = computed(() => given.value.findLast((change) => change.metric === metric.value));

export function setUpLabels() {
  for (const id of ["label-pass", "label-fail", "undo-label"]) ignoreSecondClicks(part(id));
  for (const label of /** @type {const} */ (["pass", "fail"])) {
    part(`label-${label}`).addEventListener("click", () => giveLabel(label));
  }
  part("undo-label").addEventListener("click", undo);
  setUpNote();
  setUpQueue();
  noticeFailure(labelsFile);
  notice(() => ({ text: labelsFile.last?.notes.join("\n") ?? "" }));
  notice(describeUnwritten);
  effect(showLabel);
  effect(() => {
    const { execution, after } = latest.value ?? {};
    field("undo-label").disabled = !execution;
    part("undo-words").textContent = after ? `Undo ${after}` : "Undo";
    part("undo-label").title = execution ? `Goes back to ${execution}, and restores its label` : "";
  });
}

/**
 * Labels the chosen execution, with the note that is in the box. If it came from the queue, the next one follows.
 * @param {Word} label Null takes its label away.
 */
export function giveLabel(label) {
  const execution = chosen.value;
  if (execution === null || opened.value) return;
  const [before, wasQueued] = [wordOf(execution), isQueued.value];
  const change = { metric: metric.value, execution, digest: digestOf(execution), before, after: label, wasQueued };
  // Where the earlier label isn't known, Undo would remove one that it should leave. So Undo goes back no further.
  if (!areLabelsKnown.value) given.value = given.value.filter((earlier) => earlier.metric !== metric.value);
  else if (before !== label) given.value = [...given.value, change];
  put(execution, label);
  if (label && wasQueued) offerNext();
}

/** Goes back to the execution that was labelled last, and restores its label unless that has changed since. */
function undo() {
  if (!latest.value) return;
  const { execution, digest, before, after, wasQueued } = latest.value;
  given.value = given.value.toSpliced(given.value.lastIndexOf(latest.value), 1);
  if (digestOf(execution) !== digest) {
    return notify("label", `The data has changed since ${execution} was labelled, so its label stays.`);
  }
  (wasQueued ? offer : choose)(execution);
  if (wordOf(execution) === after) put(execution, before);
  else notify("label", `The label of ${execution} has changed in the file since, so it stays.`);
}

/**
 * @param {string} execution
 * @param {Word} label
 */
function put(execution, label) {
  const { note, seen } = noteOf(execution);
  writeLabel({ execution, label, note, seen, only_note: false });
  holdNote(execution, label || !note ? undefined : { note, seen: note }); // For when a label is given again.
}

/** @param {string | null} execution */
function wordOf(execution) {
  return labels.value.get(execution ?? "")?.word ?? null;
}

function showLabel() {
  const word = wordOf(chosen.value);
  part("label-pass").ariaPressed = String(word === "pass");
  part("label-fail").ariaPressed = String(word === "fail");
}

/** @returns {import("../notices.js").Notice | null} */
function describeUnwritten() {
  const { waiting, refusal } = unwrittenLabels;
  if (!refusal.value) return null;
  const count = counted(new Set(waiting.value.map(({ execution }) => execution)).size, "label");
  const text = `${refusal.value}\nThe page keeps ${count} that the file lacks, and tries again by itself.`;
  return { text, tone: "bad", stays: true, actions: { Discard: () => (waiting.value = []) } };
}
