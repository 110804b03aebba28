// What document.py put in the page: its elements and its data.

import { element } from "../common/dom.js";

/**
 * The element with an id that the template gives, or `null`.
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * The items that were packed under a name. Each piece is unpacked in a turn of its own, so the page stays usable.
 * @param {string} name
 * @returns {Promise<any[]>}
 */
export async function unpacked(name) {
  const pieces = [];
  for (const piece of packedPieces(name)) pieces.push(await unpackedPiece(piece));
  return pieces.flat();
}

/**
 * The pieces that were packed under a name.
 * @param {string} name
 */
export function packedPieces(name) {
  return [...document.querySelectorAll(`script[data-packed=${name}]`)];
}

/**
 * The items in one packed piece.
 * @param {Element} piece
 * @returns {Promise<any[]>}
 */
export function unpackedPiece(piece) {
  const binary = atob(piece.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * The key that was pressed, unless it is part of one of the browser's own shortcuts.
 * @param {KeyboardEvent} event
 */
export function plainKey(event) {
  return event.altKey || event.ctrlKey || event.metaKey || event.shiftKey ? "" : event.key;
}

/**
 * Greys a button out or in. One that is really `disabled` would lose the keyboard's focus as its user reached the end.
 * @param {Element} control
 * @param {boolean} isAvailable
 */
export function setAvailable(control, isAvailable) {
  control.setAttribute("aria-disabled", String(!isAvailable));
}

/**
 * A name that may fold after its underscores.
 * @param {string} name
 */
export function foldingName(name) {
  return name.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);
}

/**
 * Whether an id is the one in an address, where half an emoji has become U+FFFD.
 * @param {string} id
 * @param {string | null} inAddress
 */
export function isNamed(id, inAddress) {
  return id.length === inAddress?.length && id.replace(/\p{Surrogate}/gu, "\ufffd") === inAddress;
}
