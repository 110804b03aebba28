// Generating cases for what the suite misses. Each is shown first, and written only when it is kept.

import { verdictView } from "../../common/result.js";
import { call, stream } from "../api.js";
import { button, counted, element, fill, foldable, part } from "../dom.js";
import { closeOpened, linkTo } from "../execution/opened.js";
import { showTab } from "../layout.js";
import { attempt, notify } from "../notices.js";
import { computed, effect, signal } from "../reactive.js";
import { Task } from "../resource.js";
import { lookAtTheDisk } from "../script/documents.js";
import { placeView } from "../script/marks.js";
import { metric, opened, savedText, settings, stamps, text } from "../state.js";

/**
 * @import {FoundFault, ProposedCase} from "page-types"
 * @typedef {object} Offer What a search found, less what has been kept or discarded since.
 * @property {string} metric
 * @property {string} text
 * @property {string | null} stamp That of the settings. Null while a case is being kept, which itself changes them.
 * @property {ProposedCase[]} cases
 * @property {FoundFault[]} findings
 * @property {string} outcome
 */

const OUT_OF_DATE = "Out of date: the script or its files have changed. Run the suite, and generate again.";
const NO_CASE =
  "No case was found. Perhaps no execution can get there, the script throws there, or the change makes no difference.";
const ONLY_FINDINGS = "A finding can't be kept as a case. Mend the script, and generate again.";

const progress = signal("");
const latest = signal(/** @type {Offer | null} */ (null));
const offer = computed(() => (latest.value?.metric === metric.value ? latest.value : null));
const isStale = computed(() => {
  const { text: searched, stamp } = offer.value ?? {};
  return searched !== undefined && (searched !== text.value || (stamp !== null && stamp !== stamps.value?.settings));
});

const search = new Task(
  () => stamps.value && { metric: metric.value, text: text.value, stamp: stamps.value.settings },
  async (question, abort, /** @type {string[]} */ goals) => {
    const { metric, text } = question;
    latest.value = { ...question, cases: [], findings: [], outcome: "The search was stopped, as the script changed." };
    for await (const { progress: said, cases, findings = [] } of stream("generate", { metric, text, goals }, abort)) {
      if (!cases) progress.value = `${said}…`;
      else latest.value = { ...question, cases, findings, outcome: outcomeOf(cases, goals) };
    }
  },
);

/** @type {() => Promise<unknown>} */
let afterKeeping;

/** @param {() => Promise<unknown>} runSuiteAgain Called once a case has been written. */
export function setUpGeneration(runSuiteAgain) {
  afterKeeping = runSuiteAgain;
  part("stop-generating").addEventListener("click", () => {
    search.stop();
    latest.value = null;
  });
  part("keep-all").addEventListener("click", () => keep(offer.value?.cases ?? []));
  effect(showStatus);
  effect(() => {
    const { cases = [], findings = [] } = offer.value ?? {};
    const cards = [...findings.map(findingView), ...cases.map((found) => caseView(found, cases.length))];
    fill(part("generated-results"), ...cards);
  });
}

/** @param {string[]} goals The keys that the latest run of the suite gave. */
export async function generate(goals) {
  showTab("suite");
  notify("generate", "");
  progress.value = "Starting the search…";
  const running = search.run(goals);
  await Promise.resolve(); // The section is drawn by then.
  part("stop-generating").focus();
  part("suite").scrollTop = 0;
  await running;
  if (!search.error) return;
  latest.value = null;
  if (!search.isCutOff) notify("generate", search.error, { tone: "bad", about: () => search.question });
}

/**
 * @param {ProposedCase[]} cases
 * @param {string[]} goals
 */
function outcomeOf(cases, goals) {
  if (!cases.length) return NO_CASE;
  const met = new Set(cases.flatMap((found) => found.goals));
  const rest = goals.some((goal) => !met.has(goal)) ? " For some of the gaps, none was found." : "";
  return `A case records what the script does now, right or wrong. Read it before you keep it.${rest}`;
}

function showStatus() {
  const { isRunning } = search;
  const isHidden = !isRunning && !offer.value;
  if (isHidden && part("generated").contains(document.activeElement)) part("run-suite").focus();
  part("generated").hidden = isHidden;
  part("generated-results").classList.toggle("stale", isStale.value);
  const outcome = isStale.value ? OUT_OF_DATE : offer.value?.outcome;
  fill(part("generated-status"), isRunning ? progress.value : outcome);
  part("stop-generating").textContent = isRunning ? "Stop" : "Dismiss";
  const count = isStale.value ? 0 : (offer.value?.cases.length ?? 0);
  part("keep-all").hidden = count < 2;
  part("keep-all").textContent = `Keep all ${count}`;
}

/**
 * @param {ProposedCase} found
 * @param {number} count How many are shown.
 */
function caseView(found, count) {
  const { name, data, yaml, purpose, verdict, reason } = found;
  const written = foldable([purpose], element("pre", yaml));
  written.toggleAttribute("open", count === 1);
  return element(
    "div.card.proposed",
    element(
      "div.toolbar",
      linkTo({ kind: "Generated case", name, made: { data } }, name),
      button("button.keep.while-current", () => keep([found]), "Keep"),
      button("button.plain", () => drop([found]), "Discard"),
    ),
    element("p.text", verdictView(verdict), reason && element("span.quiet", ` · ${reason}`)),
    written,
  );
}

/** @param {FoundFault} finding */
function findingView(finding) {
  const { name, data, yaml, kind, message } = finding;
  const link = linkTo({ kind: "Finding", name, made: { data } }, name);
  return element(
    "div.card.fault",
    element("p.text", element("strong.failure", `Finding: ${kind} `), placeView(finding), " ", message),
    element("p", "To see it happen, open: ", link),
    foldable(["Its smallest case"], element("pre", yaml)),
  );
}

/** @param {ProposedCase[]} cases */
function keep(cases) {
  const before = offer.value;
  if (!before || before.stamp === null || isStale.value) return;
  return attempt("case", async () => {
    latest.value = { ...before, stamp: null };
    let stamp = before.stamp;
    try {
      const kept = cases.map(({ data, comment }) => ({ data, comment }));
      const line = await call("keep-cases", { metric: before.metric, text: before.text, cases: kept });
      const advice = before.text === savedText.value ? "" : " Save the script too: the suite now expects this text.";
      const added = `Added ${counted(cases.length, "case")} to ${settings.value?.file} at line ${line}.`;
      notify("case", added + advice, { tone: "good" });
      await lookAtTheDisk();
      if (metric.value === before.metric) stamp = stamps.value?.settings ?? stamp;
      drop(cases);
    } finally {
      if (latest.value?.stamp === null) latest.value = { ...latest.value, stamp };
    }
    await afterKeeping();
  });
}

/** @param {ProposedCase[]} gone */
function drop(gone) {
  const { value: before } = latest;
  if (!before) return;
  const made = opened.value?.made;
  if (made && "data" in made && gone.some(({ data }) => data === made.data)) closeOpened();
  if (part("generated").contains(document.activeElement)) part("stop-generating").focus();
  const cases = before.cases.filter((found) => !gone.includes(found));
  const outcome = cases.length ? before.outcome : ONLY_FINDINGS;
  latest.value = cases.length || before.findings.length ? { ...before, cases, outcome } : null;
}
