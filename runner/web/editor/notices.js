// Messages under the top bar. One about a state is shown while that state holds, and one about an event until it is
// overtaken.

import { ServerError, connection } from "./api.js";
import { button, element, having, ignoreSecondClicks, part } from "./dom.js";
import { computed, effect, sameJson, untracked } from "./reactive.js";
import { metric } from "./state.js";

/**
 * @typedef {object} Notice
 * @property {string} text With none, nothing is shown.
 * @property {"bad" | "warn" | "good"} [tone] Good news goes by itself.
 * @property {Record<string, () => unknown>} [actions]
 * @property {boolean} [stays] It can't be dismissed.
 */

const SECONDS_OF_GOOD_NEWS = 6;

/** @type {Map<string, () => void>} What removes the message of each key. */
const told = new Map();

/**
 * Shows the message that a function describes, for as long as it describes one.
 * @param {() => Notice | false | null | undefined} describe
 */
export function notice(describe) {
  const described = computed(describe, sameJson);
  return effect((outdated) => described.value && draw(described.value, outdated));
}

/**
 * Shows the error of a task for as long as it has one.
 * @param {{error: string, isCutOff: boolean}} task
 */
export function noticeFailure(task) {
  notice(() => !task.isCutOff && { text: task.error, tone: "bad" });
}

/**
 * Tells of an event, in place of any earlier message with the same key.
 * @param {string} key
 * @param {string} text With none, the earlier message is only removed.
 * @param {Omit<Notice, "text"> & {about?: () => unknown}} options The message goes when the value of `about` changes.
 *   By default that is the open metric.
 */
export function notify(key, text, { about = () => metric.value, ...options } = {}) {
  told.get(key)?.();
  const subject = untracked(about);
  const isAboutTheSame = computed(() => Object.is(about(), subject));
  const end = effect((outdated) => (isAboutTheSame.value ? draw({ text, ...options }, outdated) : end()));
  told.set(key, end);
}

/**
 * Does what the user asked for, and shows the server's refusal until an action with the same key is tried again.
 * @param {string} key
 * @param {() => Promise<unknown>} action
 */
export async function attempt(key, action) {
  notify(key, "");
  const refusal = unlessCutOff(await refusalOf(action));
  if (refusal) notify(key, refusal, { tone: "bad" });
}

/**
 * A refusal that has just come, or "" if the server can't be reached. That has a notice which ends with its cause.
 * @param {string} refusal
 */
export function unlessCutOff(refusal) {
  return connection.value === "up" ? refusal : "";
}

/**
 * Does some work, and gives the server's refusal or "". Work that was aborted ends in silence.
 * @param {() => Promise<unknown>} work
 */
export async function refusalOf(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof ServerError) return error.message;
    if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
  }
  return "";
}

/**
 * @param {Notice} notice
 * @param {AbortSignal} outdated
 */
function draw({ text, tone = "warn", actions = {}, stays = false }, outdated) {
  if (!text) return;
  const dismiss = () => shown.remove();
  /** @type {HTMLElement} */
  const shown = element(
    `div.notice.${tone}`,
    element("p.text", text),
    ...Object.entries(actions).map(([name, act]) => button("button", act, name)),
    !stays && having(button("button.plain", dismiss, "×"), { "aria-label": "Dismiss" }),
  );
  ignoreSecondClicks(shown);
  part("notices").append(shown);
  outdated.addEventListener("abort", dismiss);
  if (tone === "good") setTimeout(dismiss, 1000 * SECONDS_OF_GOOD_NEWS);
}
