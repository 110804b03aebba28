// Keeping the chosen execution as a case of the suite, as it was logged or under the fault or guess that is open.

import { disagrees } from "../../common/filters.js";
import { call } from "../api.js";
import { openDialog, textField } from "../dialogs.js";
import { element, field, having, part } from "../dom.js";
import { runSuite } from "../drawer/suite.js";
import { labels } from "../labels.js";
import { filteredOf } from "../list/filters.js";
import { notify } from "../notices.js";
import { effect } from "../reactive.js";
import { evaluation, isCurrent, rows } from "../scores.js";
import { basis, chosen, executions, opened, settings } from "../state.js";

/** @typedef {import("page-types").Api["add-case"][0]["expect"]} Expected */

const LONGEST_NAME = 60;
const SNAPSHOT = "The whole result, as a snapshot to review";

export function setUpCases() {
  part("add-case").addEventListener("click", askForCase);
  effect(() => (field("add-case").disabled = opened.value !== null && !("vary" in opened.value.made)));
}

function askForCase() {
  const [execution, draft, made] = [chosen.value, basis.value?.draft, opened.value?.made];
  if (execution === null || !draft || !settings.value) return;
  const { file } = settings.value;
  const vary = made && "vary" in made ? made.vary : null;
  const request = executions.value.find(({ id }) => id === execution)?.request;
  const suggested = vary ? `${vary} in ${execution}` : labels.value.get(execution)?.note || request || execution;
  const name = textField("Its name", suggested.replace(/\s+/g, " ").slice(0, LONGEST_NAME).trim());
  const { choices, warning } = vary ? choicesUnderVariation() : choicesFor(execution);
  const options = Object.entries(choices).map(([value, text]) => having(element("option", text), { value }));
  const expect = /** @type {HTMLSelectElement} */ (element("select", ...options));

  const submit = async () => {
    const asked = { draft, execution, vary, name: name.input.value, expect: /** @type {Expected} */ (expect.value) };
    const { line, copy, note } = await call("add-case", asked);
    const added = `Added to ${file} at line ${line}, with the execution in ${copy}.`;
    notify("case", `${added} ${note}`.trim(), { tone: note ? "warn" : "good" });
    runSuite();
  };
  const content = [
    name.label,
    element("label.stacked", "What to expect", expect),
    warning && element("p.warning", warning),
    element("p.quiet", "A copy of the execution goes in cases/, with its secrets and addresses replaced."),
  ];
  openDialog(vary ? `Save as a case, with ${vary}` : "Save as a case", content, { name: "Add the case", submit });
}

/**
 * What a case of an execution can expect, the likeliest first. A script's failure never is, so that a suite isn't
 * green by default over a script that throws. Nor is a result that hasn't come yet, as it may be one.
 * @param {string} execution
 * @returns {{choices: Partial<Record<Expected, string>>, warning: string}}
 */
function choicesFor(execution) {
  const [label, row] = [labels.value.get(execution), rows.value.get(execution)];
  const result = evaluation.value?.result ?? (isCurrent(row) ? row : undefined);
  const hasScore = typeof result?.score === "number";
  const hasFailed = result?.state === "failed";
  const wantsScore = !hasScore && (label || !result || hasFailed);
  const now = hasScore ? `The score, ${result?.scoreText}` : hasFailed ? "That the script fails" : "The outcome";
  const choices = {
    ...(label && settings.value?.hasPassMark && { [label.word]: `That it should ${label.word}, as you labelled it` }),
    ...(wantsScore && { scored: "That it gets a score" }),
    ...(!(label && wantsScore) && { score: hasScore ? now : `${now}, as it is now`, snapshot: SNAPSHOT }),
  };
  const against = "The verdict is against your label. Expect the label, and the case fails until you mend the script.";
  const noScore = "The script gives this execution no score. Expect one, and the case fails until you mend the script.";
  const noMark = `A case can expect your label only once ${settings.value?.file} has a pass_at.`;
  const warnings = [
    disagrees(filteredOf(execution)) && against,
    result && wantsScore && noScore,
    label && !settings.value?.hasPassMark && noMark,
  ];
  return { choices, warning: warnings.filter(Boolean).join(" ") };
}

/** @returns {ReturnType<typeof choicesFor>} */
function choicesUnderVariation() {
  if (opened.value?.kind === "Guess") return { choices: { score: "The same score as without the guess" }, warning: "" };
  if (settings.value?.hasPassMark) return { choices: { fail: "That it doesn't pass" }, warning: "" };
  const warning = `A case can require that the fault is caught only once ${settings.value?.file} has a pass_at.`;
  return { choices: { snapshot: SNAPSHOT }, warning };
}
