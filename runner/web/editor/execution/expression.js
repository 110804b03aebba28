// Trying an expression against the chosen execution's payload, as it is typed.

import { valueView } from "../../common/value.js";
import { stream } from "../api.js";
import { element, field, fill, part } from "../dom.js";
import { effect, signal } from "../reactive.js";
import { resource } from "../resource.js";
import { savedBasis, shown } from "../state.js";

const PAUSE_MS = 200;

const typed = signal("");
// An expression doesn't depend on the script, so the saved one stands in, and typing there doesn't try it again.
const tried = resource(
  () => {
    const [expression, execution, basis] = [typed.value, shown.value, savedBasis.value];
    return expression && execution !== null && basis && { expression, execution, basis };
  },
  ({ expression, execution, basis }, abort) => stream("try", { draft: basis.draft, expression, execution }, abort),
  { pause: () => PAUSE_MS },
);

export function setUpExpression() {
  field("expression").addEventListener("input", () => (typed.value = field("expression").value.trim()));
  effect(() => part("expression-value").classList.toggle("stale", tried.isStale && !tried.error));
  effect(showValue);
}

function showValue() {
  const { failure, json, type, text, warnings = [] } = tried.error ? { failure: tried.error } : (tried.last ?? {});
  if (!tried.question) return fill(part("expression-value"));
  fill(
    part("expression-value"),
    failure && element("p.text.failure", failure),
    json && valueView("Its value", { json, more: 0 }, { openDepth: 2 }),
    type && element("pre", text),
    ...warnings.map((/** @type {string} */ message) => element("p.text.warning", message)),
  );
}
