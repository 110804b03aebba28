// The suite, run on the text in the page: failures, snapshots to review one by one, its cases, and what they miss.

import { call, stream } from "../api.js";
import { button, counted, element, fill, foldable, having, ignoreSecondClicks, part } from "../dom.js";
import { closeOpened, linkTo } from "../execution/opened.js";
import { showTab } from "../layout.js";
import { attempt, notify } from "../notices.js";
import { effect, signal } from "../reactive.js";
import { Task } from "../resource.js";
import { lookAtTheDisk } from "../script/documents.js";
import { placeView, showSuiteMarks } from "../script/marks.js";
import { editor, monaco } from "../script/monaco.js";
import { metric, opened, perMetric, stamps, text } from "../state.js";
import { generate, setUpGeneration } from "./generation.js";

/** @import {CaseView, Deleted, NotRunView, SuiteMark, SuiteView} from "page-types" */

const MAX_TESTS = 100;
const OUT_OF_DATE = "Out of date: the script or its files have changed since this run.";
const NO_GAP =
  "There is nothing to generate: the cases run all of this script, and catch every mutant. " +
  "`metricrig generate` also tries finer changes, and the includes.";

const progress = signal("");
/** The suite's results. They hold until the text changes, or a file that the suite was made from. */
export const suite = new Task(
  () => stamps.value && { metric: metric.value, text: text.value, stamp: stamps.value.suite },
  async function* ({ metric, text }, abort, /** @type {boolean} */ mutate) {
    /** @type {SuiteView & {wantsMutants: boolean}} */
    let run = { wantsMutants: mutate };
    progress.value = "Running";
    for await (const message of stream("suite", { metric, text, mutate }, abort)) {
      progress.value = message.progress ?? "Trying mutants";
      if (!message.progress) yield (run = { ...run, ...message });
    }
  },
  perMetric,
);
/** The case that was last deleted, with the stamp of the settings just after. It can be put back while that holds. */
const deleted = signal(/** @type {Deleted & {metric: string, name: string, stamp?: string} | null} */ (null));
let areCasesUnfolded = false;

export function setUpSuite() {
  ignoreSecondClicks(part("suite"));
  part("run-suite").addEventListener("click", () => runSuite());
  part("run-mutants").addEventListener("click", () => runSuite({ mutate: true }));
  part("generate").addEventListener("click", generateForAll);
  part("stop-suite").addEventListener("click", () => suite.stop());
  editor.onMouseDown(({ target: { type, position } }) => {
    const isInMargin = type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN;
    if (isInMargin) generateFor(gaps().filter(({ line }) => line === position?.lineNumber));
  });
  setUpGeneration(runAgain);
  effect(() => showSuiteMarks(suite.value ?? {}));
  effect(showSummary);
  effect(showResults);
  effect(showDeleted);
}

export async function runSuite({ mutate = false } = {}) {
  showTab("suite");
  await lookAtTheDisk(); // Or a change just before the run would seem to have come after it.
  await suite.run(mutate);
}

function runAgain() {
  return runSuite({ mutate: suite.last?.wantsMutants });
}

/** All that the suite misses in the text in the page, as far as that is known. */
function gaps() {
  return [...(suite.value?.missed ?? []), ...(suite.value?.survivors ?? [])];
}

async function generateForAll() {
  await runSuite({ mutate: true });
  if (suite.isRunning || suite.isStopped || suite.error) return;
  if (suite.value?.survivors && !gaps().length) notify("case", NO_GAP, { tone: "good" });
  generateFor(gaps());
}

/** @param {SuiteMark[]} marks */
function generateFor(marks) {
  if (marks.length) generate(marks.flatMap(({ goals }) => goals));
}

/** @param {SuiteView} run */
function outcomesOf({ tests = [], notRun = [] }) {
  const [failures, passes] = [false, true].map((passed) => tests.filter((test) => test.passed === passed));
  return { failures, passes, failed: failures.length + notRun.length };
}

function showSummary() {
  const { value: run, isRunning } = suite;
  part("suite-results").classList.toggle("stale", !run && !suite.error);
  if (!isRunning && document.activeElement === part("stop-suite")) part("run-suite").focus();
  part("stop-suite").hidden = !isRunning;
  const unfinished = isRunning ? `${progress.value}…` : suite.isStopped && "Stopped.";
  if (!run) {
    fill(part("suite-count"));
    return fill(part("suite-summary"), unfinished || (suite.last && !suite.error && OUT_OF_DATE));
  }
  const { coverage, mutants, survivors = [], wantsMutants } = run;
  const { passes, failed } = outcomesOf(run);
  const tried = mutants === undefined ? "" : `${survivors.length} of ${counted(mutants, "mutant")} survived`;
  const summary = [
    `${passes.length} passed, ${failed} failed`,
    coverage && `coverage ${coverage}`,
    wantsMutants && (failed ? "mutants need a suite that passes" : tried || unfinished),
  ];
  const isEmpty = !passes.length && !failed;
  fill(
    part("suite-summary"),
    isEmpty ? "No cases yet. Generate some, or save an execution as one." : summary.filter(Boolean).join(" · "),
  );
  fill(part("suite-count"), failed ? `✗ ${failed}` : !isEmpty && "✓");
}

function showResults() {
  const holder = part("suite-results");
  if (holder.contains(document.activeElement)) part("run-suite").focus({ preventScroll: true });
  if (suite.error) return fill(holder, element("p.text.failure", suite.error));
  const { notRun = [], notes = [], missed = [], survivors = [] } = suite.last ?? {};
  const { failures, passes } = outcomesOf(suite.last ?? {});
  const passing = foldable([`${passes.length} passed`], ...byCase(passes).map(passingCaseOf));
  passing.toggleAttribute("open", areCasesUnfolded);
  passing.addEventListener("toggle", () => (areCasesUnfolded = passing.hasAttribute("open")));
  const all = [...missed, ...survivors].sort((first, second) => first.line - second.line);
  const listed = all.filter(({ isBuried }) => !isBuried);
  const buried = all.length - listed.length;
  fill(
    holder,
    ...notRun.map(notRunOf),
    ...failures.slice(0, MAX_TESTS).map(failureOf),
    moreThanShown(failures),
    passes.length > 0 && passing,
    ...listed.map(gapOf),
    buried > 0 && element("p.hint", `Inside the code that no case runs: ${counted(buried, "more gap")}.`),
    ...notes.map((note) => element("p.text.hint", note)),
  );
}

/** @param {CaseView[]} tests */
function byCase(tests) {
  const groups = new Map(tests.map((test) => [test.case, /** @type {CaseView[]} */ ([])]));
  for (const test of tests) groups.get(test.case)?.push(test);
  return [...groups.values()];
}

/** @type {(tests: CaseView[]) => HTMLElement | false} */
const moreThanShown = ({ length }) => length > MAX_TESTS && element("p.hint", `And ${length - MAX_TESTS} more.`);
/** @type {(test: CaseView, sign: string) => HTMLElement} */
const linkToTest = ({ name }, sign) => linkTo({ kind: "Case", name, made: { test: name } }, `${sign} ${name}`);

/** @param {CaseView[]} tests Those of one case. */
function passingCaseOf(tests) {
  const links = tests.slice(0, MAX_TESTS).map((test) => element("p", linkToTest(test, "✓")));
  const summary = `✓ ${tests[0].case}, on ${counted(tests.length, "execution")}`;
  const shown = tests.length > 1 ? foldable([summary], ...links, moreThanShown(tests)) : links[0];
  return element("div.case", shown, deleteButton(tests[0]));
}

/** @param {NotRunView} broken */
function notRunOf(broken) {
  return element("div.case", element("p.text.failure", broken.message), deleteButton(broken));
}

/** @param {SuiteMark} mark */
function gapOf(mark) {
  const { line, message } = mark;
  const action = button("button.link.generate.while-current", () => generateFor([mark]), "Generate");
  return element(
    "div.entry.gap",
    placeView({ file: null, line }),
    element("p.text", message),
    having(action, { "aria-label": `Generate a case for line ${line}: ${message}` }),
  );
}

/** @param {CaseView} test */
function failureOf(test) {
  const { name, mismatches, change, cause } = test;
  async function accept() {
    await call("accept", { metric: metric.value, test: name, before: change?.[0], after: change?.[1] });
    await runSuite();
    /** @type {HTMLElement} */ (part("suite-results").querySelector(".accept") ?? part("run-suite")).focus();
  }
  const rows = mismatches.flatMap(({ subject, expected, actual }) => [
    element("dt", subject),
    element("dd", element("del.text", expected), element("ins.text", actual)),
  ]);
  return element(
    "div.card.failed-test",
    element(
      "div.toolbar",
      linkToTest(test, "✗"),
      change && button("button.accept", () => attempt("accept", accept), "Accept"),
      deleteButton(test, name === test.case ? "Delete" : "Delete its case"),
    ),
    element("dl", ...rows),
    cause && element("p.text.failure", placeView(cause), " ", cause.message),
  );
}

/** @param {{case: string | null, line: number}} which */
function deleteButton({ case: name, line }, words = "Delete") {
  const shownName = name === null ? `the case at line ${line}` : `the case '${name}'`;
  async function remove() {
    const asked = { metric: metric.value, case: name, line };
    const removed = await call("delete-case", asked);
    const made = opened.value?.made;
    const tests = suite.last?.tests ?? [];
    if (made && "test" in made && tests.some((test) => test.name === made.test && test.case === name)) closeOpened();
    await lookAtTheDisk();
    deleted.value = { ...removed, metric: asked.metric, name: shownName, stamp: stamps.value?.settings };
    await Promise.resolve(); // The button is drawn by then.
    part("deleted").querySelector("button")?.focus();
    await runAgain();
  }
  const title = `Delete ${shownName}`;
  const action = button("button.plain.delete.while-current", () => attempt("case", remove), words);
  return having(action, { title, "aria-label": title });
}

function showDeleted() {
  const gone = deleted.value;
  if (gone?.metric !== metric.value || gone.stamp !== stamps.value?.settings) return fill(part("deleted"));
  const undo = async () => {
    await call("restore-case", { metric: gone.metric, removal: gone.removal });
    part("run-suite").focus();
    deleted.value = null;
    await runAgain();
  };
  fill(
    part("deleted"),
    element("p.text", `Deleted ${gone.name}. `, element("span.hint", gone.notes.join(" "))),
    button("button", () => attempt("case", undo), "Undo"),
  );
}
