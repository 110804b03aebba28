// The open metric's labels: those in NAME.labels.csv, which `metricrig eval` reads, under those on their way there.

import { call } from "./api.js";
import { notify, refusalOf } from "./notices.js";
import { Outbox, RETRY_MS } from "./outbox.js";
import { computed, effect, sameJson, until } from "./reactive.js";
import { resource } from "./resource.js";
import { digestOf, executions, metric, perMetric, settingsError, stamps } from "./state.js";
import { newId } from "./tab.js";

/** @typedef {Required<import("page-types").Api["label"][0]>} LabelChange */

export const labelsFile = resource(
  () => {
    const { settings, labels } = stamps.value ?? {};
    return settings && !settingsError.value && { metric: metric.value, settings, labels, data: executions.value };
  },
  ({ metric }, abort) => call("labels", { metric }, abort),
  perMetric,
);

// A file that another program held can be read again with no change to its stamp.
effect((outdated) => {
  if (!labelsFile.error || labelsFile.isCutOff) return;
  const retry = () => call("labels", { metric: metric.value }, outdated).then(() => labelsFile.run());
  const timer = setInterval(() => refusalOf(retry), RETRY_MS);
  outdated.addEventListener("abort", () => clearInterval(timer));
});

/** @type {Outbox<LabelChange>} */
export const unwrittenLabels = new Outbox("labels", {
  async send(change) {
    const { notes } = await call("label", change);
    if (notes.length) notify(`label ${change.execution}`, notes.join("\n"), { about: () => null }); // Of any metric.
  },
  subject: ({ metric, execution, digest }) => `${metric} ${execution} ${digest}`,
  async reread() {
    await labelsFile.run();
    await until(() => !labelsFile.isRunning && !labelsFile.isCutOff);
  },
});

const read = computed(() => (labelsFile.error && !labelsFile.isCutOff ? undefined : labelsFile.last));
/** Whether the page knows what labels the file has. */
export const areLabelsKnown = computed(() => Boolean(read.value?.isWhole) && !settingsError.value);

/** Each execution's label, by its id. */
export const labels = computed(() => {
  const all = new Map(read.value?.labels);
  for (const { metric: owner, execution, digest, label, note } of unwrittenLabels.waiting.value) {
    if (owner !== metric.value || digest !== digestOf(execution)) continue;
    if (label) all.set(execution, { word: label, note });
    else all.delete(execution);
  }
  return all;
}, sameLabels);

/**
 * Changes a label. The change shows at once, and reaches the file as soon as that can be written.
 * @param {Omit<LabelChange, "metric" | "digest" | "over" | "key">} change
 */
export function writeLabel(change) {
  const digest = digestOf(change.execution) ?? "";
  const over = labels.value.get(change.execution)?.word ?? null;
  const { waiting } = unwrittenLabels;
  waiting.value = [...waiting.value, { metric: metric.value, digest, over, key: newId(), ...change }];
}

/**
 * Reading back a label that was just written is no change, so nothing is drawn again under the user's pointer.
 * @param {Map<string, import("page-types").LabelView>} first
 * @param {Map<string, import("page-types").LabelView>} second
 */
function sameLabels(first, second) {
  return first.size === second.size && [...first].every(([id, label]) => sameJson(label, second.get(id)));
}
