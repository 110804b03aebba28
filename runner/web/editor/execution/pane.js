// The shown execution: its result, its steps and its payload. A click on a value writes the code that reads it.

import { valueView } from "../../common/value.js";
import { executionView } from "../../common/execution.js";
import { scrollToHit } from "../../common/outline.js";
import { reasonViews, verdictView } from "../../common/result.js";
import { call } from "../api.js";
import { element, fill, foldable, having, part } from "../dom.js";
import { marked } from "../list/search.js";
import { computed, effect, sameJson } from "../reactive.js";
import { resource } from "../resource.js";
import { evaluation, isCurrent, rows, savedRows } from "../scores.js";
import { insert as onPick } from "../script/insertion.js";
import { chosen, executions, opened, savedBasis, settings, settingsError, shown, stamps } from "../state.js";

const INCOMPLETE = "The score rests on a gap or on test data, so it has no verdict. Problems says which.";
const NEEDS_SETTINGS = "The result is shown once the settings are mended.";

const views = resource(
  () => {
    const made = opened.value && { basis: savedBasis.value, stamp: stamps.value?.suite };
    return shown.value !== null && { execution: shown.value, data: executions.value, ...made };
  },
  async ({ execution, basis }, abort) => {
    if (typeof execution === "string") return { parts: await call("execution", { execution }, abort), origin: null };
    if (!basis) return undefined;
    const [view, payload, text] = await call("made", { draft: basis.draft, made: execution }, abort);
    const origin = "vary" in execution ? element("p", text) : foldable(["The case"], element("pre", text));
    return { parts: /** @type {const} */ ([view, payload]), origin: element("div.origin", origin) };
  },
);
// Drawing the card again would undo a selection in it, so an equal result is no change.
const card = computed(() => {
  const result = evaluation.last?.execution === shown.value ? evaluation.last.result : undefined;
  const isWaiting = settingsError.value && !result;
  const error = isWaiting ? NEEDS_SETTINGS : evaluation.isCutOff ? "" : evaluation.error;
  const made = opened.value?.made;
  if (made && !("vary" in made)) return { result, error, source: "" };
  const [source, row] = [chosen.value ?? "", rows.value.get(chosen.value ?? "")];
  const logged = row && isCurrent(row) ? { state: row.state, score: row.score, scoreText: row.scoreText } : undefined;
  return made ? { result, error, source, logged } : { result, error, source, saved: savedRows.value?.get(source) };
}, sameJson);
/** @type {boolean | undefined} Whether the author last opened the log or closed it. */
let isLogOpen;
/** @type {unknown} The views that the pane shows. */
let drawn;

export function setUpExecutionPane() {
  effect(() => {
    part("execution-pane").classList.toggle("without-data", shown.value === null);
    part("no-execution").hidden = shown.value !== null;
    for (const id of ["steps", "payload-tree"]) part(id).classList.toggle("stale", views.isStale);
    part("result").classList.toggle("stale", evaluation.isStale);
    part("result").ariaBusy = String(evaluation.isStale);
  });
  effect(showExecution);
  effect(showResult);
}

function showExecution() {
  if (views.error) return ["steps", "payload-tree"].forEach((id) => fill(part(id), element("p.failure", views.error)));
  if (!views.last) return;
  const { parts: [view, payload], origin } = views.last;
  const top = drawn === views.last ? part("steps").scrollTop : 0; // Clearing a search keeps the place.
  drawn = views.last;
  const hint = element("p.hint", "Click a value to write the code that reads it.");
  fill(part("steps"), origin, executionView(view, { onPick, ...marked.value }), hint);
  fill(part("payload-tree"), valueView("payload", { json: payload, more: 0 }, { path: [], onPick, openDepth: 3 }));
  part("steps").scrollTop = top;
  scrollToHit(part("steps"));
}

function showResult() {
  const holder = part("result");
  const { result, saved, logged, error, source } = card.value;
  const id = having(element("span.id", source), { title: source });
  if (error) return fill(holder, element("p.text.failure", error));
  if (!result) return fill(holder, element("div.headline", element("span.quiet", "Scoring…"), id));
  const hasChanged = saved && (saved.state !== result.state || saved.score !== result.score);
  const was = hasChanged && element("span.was", "was ", verdictView(saved));
  const asLogged = logged && element("span.was", "as logged ", verdictView(logged));
  fill(
    holder,
    element("div.headline", verdictView(result), was, asLogged, id),
    result.state === "incomplete" && element("p.hint", INCOMPLETE), // First, as the card is short and a log is long.
    ...reasonViews({ ...result, warnings: [] }), // The Problems tab has them, with lint's.
    result.state === "scored" && element("p.hint", `For a verdict, put pass_at in ${settings.value?.file}.`),
  );
  const log = holder.querySelector(".log");
  log?.toggleAttribute("open", isLogOpen ?? log.hasAttribute("open"));
  log?.querySelector("summary")?.addEventListener("click", () => (isLogOpen = !log.hasAttribute("open")));
}
