// Run Test, as on the platform: the request, the response and the tools. Each one goes into the history.

import { reasonViews, verdictView } from "../../common/result.js";
import { valueView } from "../../common/value.js";
import { ServerError, call, stream } from "../api.js";
import { clipped, dateAndTime, element, field, fill, foldable, having, part } from "../dom.js";
import { showTab } from "../layout.js";
import { attempt, notify } from "../notices.js";
import { effect, sameJson } from "../reactive.js";
import { Task } from "../resource.js";
import {
  basis, choose, chosen, conditions, executions, metric, perMetric, setConditions, settings, settingsError,
} from "../state.js";

/** @import {PastRun, RunTest, Value} from "page-types" */

const FORMS = ["object", "string", "wrapped-object", "wrapped-string"];
const LONGEST_INPUT = 60;
const INVITATION = "Press Run Test to see the request, the response and the tools, as on the platform.";
const EARLIER = "An earlier Run Test. The script, the execution or the conditions have changed since.";

/** The Run Test in the tab: a new one or, where `run` is given one of the history, that one. */
export const runTest = new Task(
  () => metric.value && { basis: basis.value, execution: chosen.value, parser: conditions.value.parser },
  async function* ({ basis, execution, parser }, abort, /** @type {(RunTest & {when: string})?} */ past) {
    if (past) return yield past;
    if (!basis) throw new ServerError(settingsError.value, 400);
    for await (const tested of stream("run-test", { draft: basis.draft, execution, parser }, abort)) {
      yield { ...tested, when: `Run at ${new Date().toLocaleTimeString()}` };
    }
  },
  perMetric,
);

export function setUpRunTest() {
  for (const id of ["run-test", "run-test-again"]) {
    part(id).addEventListener("click", () => (showTab("test"), runTest.run()));
  }
  fill(part("form"), ...FORMS.map((form) => having(element("option", form), { value: form })));
  for (const name of ["form", "parser"]) {
    field(name).addEventListener("change", () => setConditions({ [name]: field(name).value || null }));
  }
  effect(() => {
    field("form").value = conditions.value.form ?? settings.value?.form ?? FORMS[0];
    field("parser").value = conditions.value.parser ?? "";
  });
  effect(showRunTest);
}

/**
 * Shows a Run Test of the history. If it is the open metric's, the page goes back to its execution and conditions.
 * @param {PastRun} past
 */
export function reopen({ id, metric: name, time }) {
  attempt("history", async () => {
    const asked = metric.value;
    const tested = await call("recall", { metric: asked, id });
    if (metric.value !== asked) return;
    if (name === settings.value?.name) returnTo(tested);
    showTab("test");
    runTest.run({ ...tested, when: `From the history: ${name}, ${dateAndTime(time)}` });
  });
}

/** @param {RunTest} tested */
function returnTo({ execution, conditions: past }) {
  if (executions.value.some(({ id }) => id === execution)) choose(execution);
  const before = conditions.value;
  const form = past?.form === settings.value?.form ? null : past?.form;
  if (past) setConditions(/** @type {typeof before} */ ({ ...past, form }));
  if (sameJson(before, conditions.value)) return;
  notify("history", "The inputs, the form and the parser are now those of that Run Test.", {
    actions: { Undo: () => setConditions(before) },
    about: () => JSON.stringify([metric.value, conditions.value]),
  });
}

/** @param {RunTest["conditions"]} given */
function describeConditions(given) {
  if (!given) return "Its form and its parser weren't kept. Its inputs are in the request.";
  const parser = { error: "The parser failed", missing: "The parser gave nothing" }[given.parser ?? ""];
  const inputs = Object.entries(given.inputs).map(([name, value]) => `${name} = ${clipped(value, LONGEST_INPUT)}`);
  return [`${parser ?? "The parser worked"}, as ${given.form}`, ...inputs].join(" · ");
}

function showRunTest() {
  const { error, isRunning, isStale, last } = runTest;
  if (error) fill(part("test-result"), element("p.text.failure", error));
  else if (isRunning && isStale) fill(part("test-result"), element("p.hint.when-tested", "Running…"));
  else if (!last) fill(part("test-result"), element("p.hint", INVITATION));
  else fill(part("test-result"), element("p.hint.when-tested", isStale ? EARLIER : last.when), ...viewOf(last));
}

/** @param {RunTest} tested */
function viewOf({ execution, result, duration, request, response, tools, notes, conditions: given }) {
  /** @type {(name: string, value: Value, openDepth?: number) => HTMLElement} */
  const shown = (name, value, openDepth = 4) => valueView(name, value, { openDepth });
  return [
    element("div.headline", verdictView(result), element("span.quiet", duration), element("span.id", execution)),
    element("p.text.quiet.conditions", describeConditions(given)),
    ...reasonViews(result),
    ...notes.map((text) => element("p.text.warning", text)),
    shown("Request", request),
    !result.error && shown("Response", response),
    element("h3", "Tools"),
    ...tools.map(([name, asked, answer]) => foldable([name], shown("Request", asked), shown("Response", answer, 3))),
  ];
}
