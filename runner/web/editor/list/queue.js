// Labelling as a queue: Next offers the listed execution whose label would tell most, and its label leads to the next.

import { isCounted } from "../../common/filters.js";
import { part, thousands } from "../dom.js";
import { labels, labelsFile } from "../labels.js";
import { notify } from "../notices.js";
import { computed, effect, signal, until } from "../reactive.js";
import { rows } from "../scores.js";
import { choose, chosen, executions, metric, settings } from "../state.js";
import { filteredOf, isNarrowing, listed } from "./filters.js";

/** The execution that the queue offered last, until the author chooses another. */
const offered = signal(/** @type {string | null} */ (null));
/** @type {Set<string>} Executions that were skipped. They come again after all the others. */
const skipped = new Set();

/** Whether the chosen execution came from the queue, so that its label leads on. */
export const isQueued = computed(() => offered.value !== null && offered.value === chosen.value);
/** The ids of the listed executions that have no label. */
const waiting = computed(() => listed.value.map(({ id }) => id).filter((id) => !labels.value.has(id)));

export function setUpQueue() {
  part("next-to-label").addEventListener("click", offerNext);
  effect(() => {
    if (!isQueued.value) offered.value = null;
  });
  effect(() => metric.value && ((offered.value = null), skipped.clear()));
  effect(() => {
    const [all, left] = [listed.value.length, waiting.value.length];
    const where = all < executions.value.length ? " in the list" : "";
    const count = `${thousands(labels.value.size)} labelled, ${thousands(left)} to go${where}`;
    part("label-count").textContent = labelsFile.last || labels.value.size ? count : "";
    Object.assign(part("label-progress"), { max: all || 1, value: all - left });
    part("next-words").textContent = isQueued.value ? "Skip" : "Next";
    part("labelling").classList.toggle("queued", isQueued.value);
  });
}

/** Goes to the next unlabelled execution of the list, once a search that is under way has ended. */
export async function offerNext() {
  if (isNarrowing.value) await until(() => !isNarrowing.value);
  if (isQueued.value) skipped.add(chosen.value ?? "");
  const others = waiting.value.filter((id) => id !== chosen.value);
  if (others.every((id) => skipped.has(id))) skipped.clear();
  const next = mostTelling(others.filter((id) => !skipped.has(id)));
  if (next !== undefined) return offer(next);
  offered.value = null;
  const text = `Every ${waiting.value.length ? "other " : ""}execution in the list has a label.`;
  notify("label", text, { tone: "good", about: () => chosen.value });
}

/**
 * Chooses an execution as the one that the queue stands at.
 * @param {string} execution
 */
export function offer(execution) {
  choose(execution);
  offered.value = execution;
}

/**
 * The execution to label first: one that has changed since the last save, above all if it flipped; then one whose
 * verdict, and then whose score, has had the fewest labels; then the nearest to the pass mark. Those that count in no
 * figure come last.
 * @param {string[]} ids
 */
function mostTelling(ids) {
  const counted = (/** @type {string} */ id) => {
    const row = rows.value.get(id);
    return row && isCounted(row) ? { passed: row.passed, score: Number(row.score) } : null;
  };
  /** @type {Map<boolean | number | null, number>} The number of labels, by verdict and by score. */
  const labelled = new Map();
  for (const result of [...labels.value.keys()].map(counted)) {
    for (const key of result ? Object.values(result) : []) labelled.set(key, (labelled.get(key) ?? 0) + 1);
  }
  const ranked = ids.map((id) => {
    const [result, { change }] = [counted(id), filteredOf(id)];
    if (!result) return { id, rank: [3] };
    const distance = Math.abs(result.score - (settings.value?.passAt ?? result.score));
    const news = change?.isFlip ? 0 : change ? 1 : 2;
    return { id, rank: [news, labelled.get(result.passed) ?? 0, labelled.get(result.score) ?? 0, distance] };
  });
  ranked.sort((first, second) => first.rank.map((value, index) => value - second.rank[index]).find(Boolean) ?? 0);
  return ranked.at(0)?.id;
}
