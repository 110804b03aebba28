// A result, or a change in one, at a glance. A sign and words say all that a colour does.

/**
 * To four digits, or more where four would pass a score off as a whole number or as a pass mark.
 * @param {number} score
 */
function scoreText(score) {
  if (Number.isInteger(score)) return String(score);
  const roundings = [4, 6, 8, 10, 13].map((digits) => Number(score.toPrecision(digits)));
  return String(roundings.find((near) => !Number.isInteger(near) && !passMarks.includes(near)) ?? roundings.at(-1));
}

/** @param {Cell} cell */
function verdict({ state, score }) {
  const { words } = STATES[state];
  const text = score === null ? [words] : [element("span.words", `${words} `), element("span.number", scoreText(score))];
  return element(`span.verdict.${state}`, decoration("sign"), ...text);
}

/**
 * One side of a change, with every digit where rounding would hide the difference.
 * @param {Change} change
 * @param {"before" | "after"} which
 */
function sideText(change, which) {
  const text = (/** @type {Side} */ side, /** @type {(score: number) => string} */ format) => {
    if (side?.score === undefined) return side?.words ?? "–";
    const each = side.each?.map((score) => (score === null ? "error" : format(score)));
    return format(side.score) + (each ? ` [${each.join(", ")}]` : "");
  };
  return text(change[which], text(change.before, scoreText) === text(change.after, scoreText) ? String : scoreText);
}

/**
 * @param {Change} change
 * @param {...Child} words
 */
function changeLabel(change, ...words) {
  return element(`span.change.${change.kind}`, decoration("sign"), ...words);
}

/** @param {Change} change */
function changeNote(change) {
  if (change.kind === "appeared") return changeLabel(change, "new");
  return changeLabel(change, element("span.unseen", `${change.kind}, `), `was ${sideText(change, "before")}`);
}
