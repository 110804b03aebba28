// The bar above an execution's steps, which leads to any step, to each failed call, and to each hit of a search.

import { button, clipped, counted, decoration, element, foldable, thousands } from "./dom.js";

/**
 * @import {StepView} from "page-types"
 * @typedef {{step: StepView, item: HTMLElement, title: string, gist: string}} Stop A step, as it was drawn.
 */

/** Fewer steps can be taken in at a glance. */
const OUTLINED_STEPS = 12;
const GIST_LENGTH = 120;

/**
 * The bar, unless it would have nothing to offer.
 * @param {Stop[]} stops
 * @param {HTMLElement[]} hits The marks of a search, in order.
 */
export function outlineView(stops, hits) {
  const failed = stops.filter(({ step }) => step.kind === "call" && step.failed).map(({ item }) => item);
  const isLong = stops.length >= OUTLINED_STEPS;
  const shown = hits.findIndex((hit) => hit.classList.contains("current"));
  const parts = [
    isLong && stopsView(stops),
    isLong && stripView(stops),
    failed.length > 0 && stepperView("button.to-failed", "Failed call", failed, -1),
    hits.length > 1 && stepperView("button.to-hit", "Hit", hits, shown),
  ].filter(Boolean);
  if (!parts.length) return null;
  const bar = element("nav.outline", ...parts);
  bar.ariaLabel = "Steps";
  return bar;
}

/**
 * Scrolls to the hit that a list showed of an execution, once its view is in the page.
 * @param {Element} root
 */
export function scrollToHit(root) {
  root.querySelector("mark.current")?.scrollIntoView({ block: "center" });
}

/**
 * Shows a step or a hit. The focus stays on the bar, so that a second press leads on.
 * @param {HTMLElement} target
 */
function arriveAt(target) {
  const isHit = target.matches("mark");
  const root = target.closest("dialog") ?? target.closest(".execution-view");
  root?.querySelector(isHit ? "mark.current" : ".step.current")?.classList.remove("current");
  target.classList.add("current");
  target.closest("details")?.toggleAttribute("open", true);
  target.scrollIntoView({ block: isHit ? "center" : "start" });
}

/**
 * A button that leads to each target in turn.
 * @param {string} selector
 * @param {string} noun
 * @param {HTMLElement[]} targets
 * @param {number} index The target that is shown at first, or -1.
 */
function stepperView(selector, noun, targets, index) {
  const words = () =>
    index < 0 ? counted(targets.length, noun.toLowerCase()) : `${noun} ${index + 1} of ${thousands(targets.length)}`;
  const label = element("span", words());
  const next = () => {
    index = (index + 1) % targets.length;
    label.textContent = words();
    arriveAt(targets[index]);
  };
  const stepper = button(selector, next, label, decoration("onward"));
  stepper.title = `Go to the next ${noun.toLowerCase()}`;
  return stepper;
}

/**
 * The steps as a list, a line for each.
 * @param {Stop[]} stops
 */
function stopsView(stops) {
  const lines = stops.map((stop) => {
    const choose = () => {
      view.removeAttribute("open");
      stop.item.tabIndex = -1;
      stop.item.focus({ preventScroll: true });
      arriveAt(stop.item);
    };
    const gist = element("span.gist", " ", element("bdi", clipped(stop.gist, GIST_LENGTH)));
    const failed = stop.step.kind === "call" && stop.step.failed && element("span.failed-tag", "failed");
    return element("li", button(`button.${stopStyle(stop)}`, choose, element("strong", stop.title), failed, gist));
  });
  const list = element("ol", ...lines);
  list.tabIndex = -1; // Firefox would make it a stop for the Tab key, as it scrolls.
  const view = foldable(["Outline"], list);
  // Safari gives a pressed button no focus, so the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  view.addEventListener("focusout", ({ relatedTarget }) => {
    if (!view.contains(/** @type {Node | null} */ (relatedTarget))) view.removeAttribute("open");
  });
  view.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !view.hasAttribute("open")) return;
    event.preventDefault();
    view.removeAttribute("open");
    view.querySelector("summary")?.focus();
  });
  return view;
}

/**
 * The steps as a row of blocks, for the eye and the mouse. The list offers the same to the keyboard.
 * @param {Stop[]} stops
 */
function stripView(stops) {
  const strip = decoration("strip");
  for (const [index, stop] of stops.entries()) {
    const block = strip.appendChild(element(`span.${stopStyle(stop)}`));
    block.title = `${index + 1}. ${stop.title}: ${clipped(stop.gist, GIST_LENGTH)}`;
    block.addEventListener("click", () => arriveAt(stop.item));
  }
  return strip;
}

/** @param {Stop} stop */
function stopStyle({ step, item }) {
  const kind = step.kind === "call" && step.failed ? "failure" : step.kind;
  return `of-${kind}${item.querySelector("mark") ? ".has-hit" : ""}`;
}
