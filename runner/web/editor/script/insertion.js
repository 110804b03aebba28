// Writing, at the cursor, the code that reads a clicked value.

import { codeFor } from "../../common/value.js";
import { call } from "../api.js";
import { part } from "../dom.js";
import { attempt, notify } from "../notices.js";
import { metric } from "../state.js";
import { editor } from "./monaco.js";

/** @import {Picked} from "../../common/value.js" */

/** Most double clicks, which only select a word, have their second press within this time. */
const SECOND_PRESS_MS = 200;

/** Whoever has gone on to choose executions is reading, and a click on a value is then no wish to write. */
let isReading = true;
/** Takes back what the last click has done, or is about to do. */
let takeBack = () => {};

editor.onDidFocusEditorText(() => (isReading = false));
editor.onDidChangeModel(() => (isReading = !editor.hasTextFocus()));
part("list").addEventListener("focus", () => (isReading = true));
addEventListener("mousedown", ({ detail }) => (detail > 1 ? takeBack() : (takeBack = () => {})), true);

/**
 * Puts a value's code in place of the selection, as one step to undo. A reader's click only shows the code.
 * @param {Picked} picked
 */
export function insert(picked) {
  const controller = new AbortController();
  takeBack = () => controller.abort();
  attempt("insert", () => write(picked, controller.signal));
}

/**
 * @param {Picked} picked
 * @param {AbortSignal} withdrawn
 */
async function write({ path, code, isClick }, withdrawn) {
  const [model, range] = [editor.getModel(), editor.getSelection()];
  if (!model || !range) return;
  const [text, version] = [model.getValue(), model.getVersionId()];
  const before = text.slice(0, model.getOffsetAt(range.getStartPosition()));
  const after = text.slice(model.getOffsetAt(range.getEndPosition()));
  const [payload] = await Promise.all([
    // A cursor at the very start is one that nobody has placed.
    before || !after ? call("payload-code", { metric: metric.value, before, after }) : null,
    new Promise((resolve) => setTimeout(resolve, isClick ? SECOND_PRESS_MS : 0)),
  ]);
  if (withdrawn.aborted || model !== editor.getModel() || version !== model.getVersionId()) return;
  if (!payload) {
    const advice = "To insert it, first put the cursor in the script, where a value can stand.";
    return notify("insert", `${code}\n${advice}`, { tone: "good" });
  }
  if (isClick && isReading) {
    const actions = { [`Insert on line ${range.startLineNumber}`]: () => insert({ path, code, isClick: false }) };
    return notify("insert", codeFor(path, payload), { tone: "good", actions });
  }
  editor.pushUndoStop();
  editor.executeEdits("insert", [{ range, text: codeFor(path, payload), forceMoveMarkers: true }]);
  editor.pushUndoStop();
  editor.revealPosition(editor.getPosition() ?? range.getEndPosition());
  editor.focus();
  const written = model.getVersionId();
  withdrawn.addEventListener("abort", () => model.getVersionId() === written && model.undo());
}
