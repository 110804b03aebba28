// Loading the executions, and adding to them: a dropped file, a chosen one, or the samples.

import { InOrder, ServerError, call, onceConnected, upload } from "./api.js";
import { counted, field, ignoreSecondClicks, part } from "./dom.js";
import { attempt, notice, notify, refusalOf } from "./notices.js";
import { effect, signal, untracked } from "./reactive.js";
import { resource } from "./resource.js";
import { choose, executions, returns, stamps } from "./state.js";

/** @import {Listing} from "page-types" */

/** Why some of the data couldn't be read. */
const errors = signal("");
/** Which of the server's readings the list is from. */
const version = signal("");
const changedOnDisk = resource(
  () => version.value && { version: version.value, turn: returns.value },
  (_, abort) => call("data-changed", {}, abort),
  { scope: () => version.value },
);
/** What is said about the data holds for every metric. */
const lasting = { about: () => null };
/** An earlier listing that came late would take added executions off the list. */
const listings = new InOrder();
/** Tells of added files. A start page has no metric, and so no stamps to learn of them from. */
const otherTabs = new BroadcastChannel("data");
/** How many drops are being added, and what has been refused since there was none. */
const importing = { drops: 0, refusals: /** @type {Set<string>} */ (new Set()) };

export function setUpData() {
  notice(() => ({ text: errors.value, tone: "bad" }));
  const reload = () => attempt("data", reloadData);
  part("reload-data").addEventListener("click", reload);
  notice(() => changedOnDisk.last && { text: "The executions have changed on disk.", actions: { Reload: reload } });
  effect(() => {
    const [ours, theirs] = [version.value, stamps.value?.data];
    if (ours && theirs && ours !== theirs) untracked(() => refusalOf(followData)); // Another tab has changed them.
  });
  otherTabs.addEventListener("message", () => refusalOf(followData));
  for (const control of document.querySelectorAll(".add-samples")) {
    ignoreSecondClicks(/** @type {HTMLElement} */ (control));
    control.addEventListener("click", () => attempt("data", () => list(() => call("samples"))));
  }
  for (const control of document.querySelectorAll(".choose-file"))
    control.addEventListener("click", () => part("file").click());
  field("file").addEventListener("change", async () => {
    await importFiles([...(field("file").files ?? [])]);
    field("file").value = "";
  });
  for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(name, onDrag, true);
}

/** @param {string | null} wanted The execution to choose, if the data has it. */
export function loadData(wanted) {
  return list(async () => {
    const listing = await call("executions", { wanted });
    choose(listing.chosen ?? listing.executions.at(0)?.id ?? null);
    return listing;
  });
}

/** Lists the executions that the server has now. */
export function followData() {
  return list(() => call("executions"));
}

export function reloadData() {
  return list(() => call("executions", { reload: true }));
}

/** @param {() => Promise<Listing>} ask */
function list(ask) {
  return listings.add(async () => take(await ask()));
}

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") importFiles([...event.dataTransfer.files]);
}

/** @param {File[]} files */
async function importFiles(files) {
  if (!importing.drops++) {
    importing.refusals.clear();
    notify("data", "");
  }
  const refusals = [];
  try {
    for (const file of files) refusals.push(await refusalOf(() => importFile(file)));
  } finally {
    importing.drops--;
  }
  if (!refusals.some(Boolean)) return;
  for (const refusal of refusals.filter(Boolean)) importing.refusals.add(refusal);
  notify("data", [...importing.refusals].join("\n"), { tone: "bad", ...lasting });
}

/** @param {File} file One that is dropped while the server is down waits for it. */
async function importFile(file) {
  // A folder can be dropped, but not read.
  await file.stream().getReader().read().catch(() => {
    throw new ServerError(`${file.name} can't be read. If it is a folder, drop the files that it holds.`, 400);
  });
  const promise = `${file.name} will be added once this tab has reconnected.`;
  const tell = (/** @type {string} */ text) => notify(`waiting ${file.name}`, text, { stays: true, ...lasting });
  await onceConnected(() => list(() => upload(file)), () => tell(promise)).finally(() => tell(""));
}

/** @param {Listing} listing */
function take(listing) {
  const { savedAs, added = [] } = listing;
  if (listing.version !== version.value) executions.value = listing.executions;
  version.value = listing.version;
  errors.value = listing.errors.join("\n");
  const notes = listing.notes.join("\n");
  if (notes !== sessionStorage.getItem("data notes")) notify("data-notes", notes, lasting); // Not again after a reload.
  sessionStorage.setItem("data notes", notes);
  if (!savedAs) return;
  otherTabs.postMessage(null);
  notify("imported", `Saved as ${savedAs}: ${counted(added.length, "new execution")}.`, { tone: "good" });
  if (added.length) choose(added[0]);
}
