// The audit of the text in the page. It runs while its tab is shown, and again after each change.

import { verdictView } from "../../common/result.js";
import { stream } from "../api.js";
import { button, counted, element, fill, foldable, part, thousands } from "../dom.js";
import { linkTo } from "../execution/opened.js";
import { shownPanels } from "../layout.js";
import { computed, effect, signal, untracked } from "../reactive.js";
import { Task } from "../resource.js";
import { finishedRows } from "../scores.js";
import { placeView } from "../script/marks.js";
import { basis, choose, perMetric } from "../state.js";
import { waitingRemark } from "./waiting.js";

/** @import {AuditView, FaultView, GuessView, OutcomeView} from "page-types" */

const MAX_IDS = 5;
const PARTLY_TRIED = "Some trials need missing data, such as a gap, a table or changed log rows";
/** @type {Partial<Record<OutcomeView["outcome"], string>>} The outcomes to show, worst first, with their words. */
const OUTCOMES = {
  failed: "the script fails on",
  missed: "missed in",
  unscored: "unscored in",
  changed: "changes",
  unjudged: "the judge wasn't asked on",
  caught: "caught in",
};

const progress = signal("");
const audit = new Task(
  () => basis.value,
  async function* ({ draft }, abort) {
    progress.value = "Auditing…";
    for await (const message of stream("audit", { draft }, abort)) {
      if (message.audit) yield message.audit;
      else progress.value = `${message.progress}…`;
    }
  },
  perMetric,
);
/** The question to answer, once the tab is shown. The list comes first, as it is what typing waits for. */
const due = computed(() => shownPanels.value.includes("audit") && finishedRows.value && audit.question);

export function setUpAudit() {
  part("run-audit").addEventListener("click", () => (audit.isRunning ? audit.stop() : audit.run()));
  effect(() => due.value && untracked(() => audit.isStale && !audit.isRunning) && audit.run());
  effect(showSummary);
  effect(() => fill(part("audit-results"), ...(audit.last ? sectionsOf(audit.last) : [])));
}

function showSummary() {
  const { value: found, isRunning, error, last } = audit;
  part("run-audit").textContent = isRunning ? "Stop" : "Audit";
  part("audit-results").classList.toggle("stale", !found);
  part("audit-summary").classList.toggle("failure", Boolean(error));
  if (!found) {
    const idle = audit.isStopped ? "Stopped." : error || waitingRemark(last);
    return fill(part("audit-summary"), isRunning ? progress.value : idle);
  }
  const tried = found.faults.filter(({ tried }) => tried);
  const noticed = tried.filter(({ isNoticed }) => isNoticed);
  const among = found.sampled < found.executions ? `${thousands(found.sampled)} of ` : "";
  const parts = [
    tried.length && `${noticed.length} of ${counted(tried.length, "fault")} caught`,
    `on ${among}${counted(found.executions, "execution")}`,
    tried.length && "click a count to open an example",
  ];
  fill(part("audit-summary"), parts.filter(Boolean).join(" · "));
}

/** @param {AuditView} found */
function sectionsOf(found) {
  const { passes, commonest, missingTable, faults, guesses, unread } = found;
  const { withFailedCalls, passedWithFailedCalls: passed } = found;
  const moving = guesses.filter((guess) => has(guess, "changed"));
  const unjudged = guesses.filter((guess) => has(guess, "unjudged") && !has(guess, "changed"));
  const untried = [...(passes ? faults : []), ...guesses].filter(({ tried }) => !tried).map(({ name }) => name);
  const partial = [...faults, ...guesses].filter((one) => one.tried && has(one, "incomplete")).map(({ name }) => name);
  const steady = guesses.filter((guess) => has(guess, "same") && guess.outcomes.length === 1).length;
  const fatal = faults.filter((fault) => has(fault, "failed"));
  const others = faults.filter((fault) => fault.tried && !fatal.includes(fault));
  const ids = passed.slice(0, MAX_IDS).flatMap((id) => [" ", button("button.link", () => choose(id), id)]);
  return [
    !passes && element("p.warning.remark", "No execution passes, so there is none to damage. The commonest result:"),
    !passes && element("p.text", verdictView(commonest), " ", commonest.reason),
    missingTable &&
      element(
        "p.warning.remark",
        `No faults are made in ${counted(missingTable.count, "execution")}, for want of a table. `,
        placeView(missingTable),
        ` ${missingTable.message}`,
      ),
    ...section("Faults that make the script fail", fatal.map(rowOf)),
    ...section("Faults that get through", others.filter(({ isNoticed }) => !isNoticed).map(rowOf)),
    ...section("Guesses about the platform that move a score", moving.map(rowOf)),
    ...section("Guesses that change what the judge is sent", unjudged.map(rowOf)),
    ...section("Faults that are caught", others.filter(({ isNoticed }) => isNoticed).map(rowOf)),
    passed.length > 0 &&
      element(
        "p.remark",
        `It passes ${thousands(passed.length)} of ${counted(withFailedCalls, "execution")} with a failed call`,
        passed.length > MAX_IDS ? ", such as" : ":",
        ...ids,
      ),
    unread.length > 0 &&
      foldable(
        [`Unread fields that vary between executions: ${thousands(unread.flatMap(([, paths]) => paths).length)}`],
        ...unread.map(([tool, paths]) =>
          element("div.entry.wide", element("span.text", tool), element("code", paths.join(", "))),
        ),
      ),
    steady > 0 && element("p.hint.remark", `No score changes under ${steady} of the guesses about the platform.`),
    partial.length > 0 && element("p.hint.remark", `${PARTLY_TRIED}: ${partial.join(", ")}.`),
    untried.length > 0 && element("p.hint.remark", `Nothing to change, or to count, for: ${untried.join(", ")}.`),
  ];
}

/** @type {(title: string, rows: HTMLElement[]) => HTMLElement[]} */
const section = (title, rows) => (rows.length ? [element("h3", title), ...rows] : []);

/** @type {(variation: FaultView | GuessView, outcome: OutcomeView["outcome"]) => boolean} */
const has = ({ outcomes }, wanted) => outcomes.some(({ outcome }) => outcome === wanted);

/** @param {FaultView | GuessView} variation */
function rowOf(variation) {
  const { name, description, tried, outcomes } = variation;
  const kind = "advice" in variation ? "Guess" : "Fault";
  const links = Object.entries(OUTCOMES).flatMap(([wanted, words]) => {
    const found = outcomes.find(({ outcome }) => outcome === wanted);
    if (!found) return [];
    const made = { execution: found.execution, vary: name };
    const link = linkTo({ kind, name, made }, `${words} ${found.count} of ${tried}`);
    link.title = `Such as ${found.execution}: ${found.before} as logged, and then ${found.after}`;
    return link;
  });
  return element(
    "div.finding",
    element("p", element("code", name), " ", element("span.quiet", description)),
    element("div.counts", ...links),
    "advice" in variation &&
      has(variation, "changed") &&
      element("p.hint.wide", variation.line !== null && placeView(variation), " ", variation.advice),
  );
}
