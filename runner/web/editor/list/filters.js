// Which executions the list shows: by a search, by their results and labels, and by a line that they reach.

import { MENUS, RESULT_FILTERS, isCounted } from "../../common/filters.js";
import { stream } from "../api.js";
import { element, field, fill, having, part, thousands } from "../dom.js";
import { labels } from "../labels.js";
import { computed, effect, sameJson, signal } from "../reactive.js";
import { resource } from "../resource.js";
import { finishedRows, rows, savedRows } from "../scores.js";
import { editor, monaco } from "../script/monaco.js";
import { basis, executions, metric } from "../state.js";
import { isFound, isSearching, searchFor, searchRemark } from "./search.js";

/**
 * @import {Filtered} from "../../common/filters.js"
 * @import {ListRow} from "page-types"
 */

const TITLES = { change: "Since the last save", result: "Result", label: "Label" };

/** The chosen option of the menu: the name of a filter and a choice, or "" for all. */
const filter = signal("");
/** The line that executions must reach, or 0. */
const tracedLine = signal(0);
/** The column in that line, which tells its branches apart. */
const tracedColumn = signal(1);
const cursorLine = signal(1);
/** Marks the traced line, and moves with the text as it is edited. */
const tracedMark = editor.createDecorationsCollection();

/** The ids of the executions that reach the traced line. The rows come first, as they are what typing waits for. */
const reaching = resource(
  () => {
    const [line, column] = [tracedLine.value, tracedColumn.value];
    return line > 0 && finishedRows.value && basis.value && { basis: basis.value, line, column };
  },
  async function* ({ basis: { draft }, line, column }, abort) {
    for await (const { executions, text } of stream("reaching", { draft, line, column }, abort)) {
      yield { ids: new Set(executions), text };
    }
  },
  { scope: () => tracedLine.value && metric.value },
);

/** The executions that the search and the traced line leave, each with its result. */
const candidates = computed(() => {
  const reached = reaching.error ? new Set() : reaching.last?.ids;
  const left = executions.value.filter(({ id }) => isFound(id) && (!reached || reached.has(id)));
  return left.map((execution) => ({ execution, results: [filteredOf(execution.id)] }));
});

/** The executions to list. */
export const listed = computed(() => meeting(filter.value));

/** Whether the list is about to change, as a search or the tracing of a line is under way. */
export const isNarrowing = computed(() => isSearching.value || (reaching.isRunning && !reaching.last));

/** What the listed executions do at the traced line, such as "take the else on line 7". */
export const traced = computed(() => reaching.value?.text);

/** A sentence on why executions are left out of the list, where that isn't plain. */
export const remark = computed(() => {
  const isTracing = tracedLine.value && reaching.isStale;
  const tracing = reaching.error || (isTracing ? "Finding which executions reach the line…" : "");
  return searchRemark(!candidates.value.length) || tracing;
});

export function setUpFilters() {
  const groups = Object.entries(TITLES).map(([name, label]) => {
    const choices = Object.entries(MENUS[/** @type {keyof MENUS} */ (name)]);
    const options = choices.map(([choice, words]) => optionOf(`${name} ${choice}`, words));
    return having(element("optgroup", ...options), { label });
  });
  fill(part("filter"), optionOf("", "All"), ...groups);
  field("filter").addEventListener("change", () => (filter.value = field("filter").value));
  part("by-line").addEventListener("click", () => traceLine(tracedLine.value ? 0 : cursorLine.value));
  editor.onDidChangeCursorPosition(({ position }) => (cursorLine.value = position.lineNumber));
  editor.onDidChangeModelContent(followMark);
  effect(() => metric.value && traceLine(0));
  effect(() => {
    part("by-line").ariaPressed = String(tracedLine.value > 0);
    part("by-line").textContent = `Reach line ${tracedLine.value || cursorLine.value}`;
  });
  effect(() => {
    for (const option of /** @type {HTMLSelectElement} */ (part("filter")).options) {
      option.textContent = `${option.dataset.words} (${thousands(meeting(option.value).length)})`;
    }
  });
}

/**
 * Lists just the executions that a query picks, whatever was searched for or filtered before.
 * @param {string} query
 * @param {string} option The value of one of the menu's, which they must meet too.
 */
export function listOnly(query, option = "") {
  searchFor(`where ${query}`);
  filter.value = field("filter").value = option;
  traceLine(0);
}

/**
 * An execution's result with its label, and its change since the last save.
 * @param {string} execution
 * @returns {Filtered}
 */
export function filteredOf(execution) {
  const [now, saved] = [rows.value.get(execution), savedRows.value?.get(execution)];
  const result = { state: now?.state, score: now?.score ?? null, label: labels.value.get(execution) };
  return now && saved ? { ...result, change: changeBetween(saved, now) } : result;
}

/**
 * How a result has changed, by the rules of a batch and its baseline: a flip is between passing and not passing, and
 * a drop is any indicator's fall or loss, or a score that has become incomplete.
 * @param {ListRow} before
 * @param {ListRow} after
 * @returns {Filtered["change"]}
 */
function changeBetween(before, after) {
  const isFlip = before.passed !== null && after.passed === !before.passed;
  if (isCounted(before) && after.state === "incomplete") return { kind: "dropped", isFlip };
  if (before.error === after.error && sameJson(before.scores, after.scores)) {
    return isFlip ? { kind: "flipped", isFlip } : undefined;
  }
  const isDrop = before.scores.some((old, index) => old !== null && (after.scores[index] ?? -Infinity) < old);
  return { kind: isDrop ? "dropped" : (after.score ?? NaN) > (before.score ?? NaN) ? "rose" : "changed", isFlip };
}

/** @type {(value: string, words: string) => HTMLElement} */
const optionOf = (value, words) => having(element("option", words), { value, "data-words": words });

/** @param {string} option The value of one of the menu's. */
function meeting(option) {
  const [name, choice] = option.split(" ");
  const met = name ? candidates.value.filter(({ results }) => RESULT_FILTERS[name](choice, results)) : candidates.value;
  return met.map(({ execution }) => execution);
}

/** @param {number} line The cursor's, or 0 for none. */
function traceLine(line) {
  const column = editor.getPosition()?.column ?? 1;
  const range = { startLineNumber: line, startColumn: column, endLineNumber: line, endColumn: column };
  const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  tracedMark.set(line ? [{ range, options: { isWholeLine: true, className: "traced", stickiness } }] : []);
  followMark();
}

function followMark() {
  const { startLineNumber: line = 0, startColumn: column = 1 } = tracedMark.getRange(0) ?? {};
  // Monaco counts the halves of an emoji, and the server characters.
  const before = line ? editor.getModel()?.getLineContent(line).slice(0, column - 1) : "";
  [tracedLine.value, tracedColumn.value] = [line, [...(before ?? "")].length + 1];
}
