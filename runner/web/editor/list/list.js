// Every execution with its verdict. Only the rows in view are drawn, so that thousands cost no more than twenty.

import { disagrees, isCounted } from "../../common/filters.js";
import { verdictView } from "../../common/result.js";
import { counted, element, fill, having, part, thousands } from "../dom.js";
import { computed, effect, signal, until, untracked } from "../reactive.js";
import { batch, finishedRows, isCurrent, rows, savedRows } from "../scores.js";
import { choose, chosen, executions, settingsError } from "../state.js";
import { filteredOf, isNarrowing, listed, remark, traced } from "./filters.js";
import { hitView } from "./search.js";

/** A row's height in pixels, as in list.css. */
const ROW_HEIGHT = 62;
const SPARE_ROWS = 4;
/** The share of the pane that Space scrolls. The outline covers some of the rest. */
const PAGE_TURNED = 0.75;

/** The part of the list that is in view, in pixels. */
const viewport = signal({ top: 0, height: 0 });
/** Why the scoring won't be finished, or "". */
const stopped = computed(() =>
  settingsError.value ? "Nothing can be scored until the settings are read." : batch.error || batch.value?.stopped,
);

export function setUpList() {
  const list = part("list");
  list.addEventListener("scroll", measure);
  new ResizeObserver(measure).observe(list);
  list.addEventListener("keydown", (event) => {
    if (event.key === " ") return event.preventDefault(), scrollExecution(event.shiftKey ? -1 : 1);
    const page = Math.floor(list.clientHeight / ROW_HEIGHT);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
      event.key
    ];
    if (!steps) return;
    event.preventDefault();
    step(steps);
  });
  part("search").addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && goToFound());
  // Not `click`: a row may be drawn again between the press and the release.
  list.addEventListener("pointerdown", ({ target }) => {
    const row = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[role=option]"));
    if (row) choose(listed.value[Number(row.ariaPosInSet) - 1].id);
  });
  effect(() => (part("list-rows").style.height = `${listed.value.length * ROW_HEIGHT}px`));
  effect(revealChosen);
  effect(drawRows);
  effect(() => {
    fill(part("list-status"), remark.value || stopped.value || status());
    part("list-status").classList.toggle("warning", Boolean(stopped.value));
  });
}

/**
 * Chooses the execution so many rows on. One that has just left the list, as when it is labelled, keeps its place.
 * @param {number} steps
 */
export function step(steps) {
  const order = new Map(executions.value.map(({ id }, index) => [id, index]));
  const [shown, place] = [listed.value, order.get(chosen.value ?? "") ?? -1];
  const before = shown.filter(({ id }) => (order.get(id) ?? 0) < place).length;
  const isListed = shown[before]?.id === chosen.value;
  const index = before + steps - (steps > 0 && !isListed ? 1 : 0);
  if (shown.length) choose(shown[Math.max(0, Math.min(shown.length - 1, index))].id);
}

/**
 * Turns a page of the execution, so that a long one can be read and labelled without leaving the list.
 * @param {1 | -1} direction
 */
function scrollExecution(direction) {
  const panel = part("execution-pane").querySelector("[role=tabpanel]:not([hidden])");
  panel?.scrollBy(0, direction * panel.clientHeight * PAGE_TURNED);
}

/** Leaves the search box for the list, and for its first execution unless the chosen one is listed. */
async function goToFound() {
  part("list").focus();
  await until(() => !isNarrowing.value);
  if (!listed.value.some(({ id }) => id === chosen.value)) step(-Infinity);
}

function status() {
  const total = executions.value.length;
  if (!finishedRows.value) return `Scoring… ${thousands(batch.value?.all.size ?? 0)} of ${thousands(total)}`;
  const results = listed.value.map(({ id }) => filteredOf(id));
  const counts = {
    changed: results.filter(({ change }) => change).length,
    flipped: results.filter(({ change }) => change?.isFlip).length,
    "against the label": results.filter(disagrees).length,
    "not counted": results.filter((result) => !isCounted(result)).length,
  };
  const remarks = Object.entries(counts).flatMap(([name, count]) => (count ? [`${thousands(count)} ${name}`] : []));
  const listedOf = listed.value.length < total ? `${thousands(listed.value.length)} of ` : "";
  if (traced.value) remarks.unshift(`those that ${traced.value}`);
  return [listedOf + counted(total, "execution"), ...remarks].join(" · ");
}

function measure() {
  viewport.value = { top: part("list").scrollTop, height: part("list").clientHeight };
}

function revealChosen() {
  const [list, wanted] = [part("list"), chosen.value];
  const top = untracked(() => listed.value).findIndex(({ id }) => id === wanted) * ROW_HEIGHT;
  if (top >= 0) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  measure();
}

function drawRows() {
  const [list, { top, height }] = [part("list"), viewport.value];
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const inView = listed.value.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  fill(part("list-rows"), ...inView.map((execution, index) => rowOf(execution, first + index)));
  list.setAttribute("aria-activedescendant", list.querySelector("[aria-selected=true]")?.id ?? "");
}

/**
 * @param {import("page-types").Listed} execution
 * @param {number} index
 */
function rowOf({ id, request, gist, calls }, index) {
  const [row, saved, result] = [rows.value.get(id), savedRows.value?.get(id), filteredOf(id)];
  const [isAgainst, { change, label }] = [disagrees(result), result];
  const made = element(
    "div.row",
    element(
      "span.facts",
      element("span.outcome", row && verdictView(row)),
      saved && change && element("span.outcome.was", "was ", verdictView(saved)),
      element("span.row-id", element("bdi", id)),
      !change && element("span.calls", counted(calls, "call")),
    ),
    having(element("span.text.request", gist || id), { title: request }),
    element(
      "span.about",
      label && element(`span.label${isAgainst ? ".against" : ""}`, `${isAgainst ? "≠ " : ""}should ${label.word}`),
      hitView(id) ?? element("span.text.reason", row?.reason),
    ),
  );
  made.classList.toggle("stale", !isCurrent(row));
  made.classList.toggle("flipped", Boolean(change?.isFlip));
  made.style.top = `${index * ROW_HEIGHT}px`;
  const place = { "aria-posinset": index + 1, "aria-setsize": listed.value.length };
  return having(made, {
    id: `row-${index}`,
    role: "option",
    title: id,
    "aria-selected": id === chosen.value,
    ...place,
  });
}
