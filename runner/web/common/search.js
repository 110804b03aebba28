// What a search means in every page: all of its words, each anywhere, as a person would type or copy them.
// A word becomes a pattern, which both finds and marks it. So the texts are searched as they are, with no folded copy.

const MAX_SEARCH = 1000;
const MAX_PATTERNS = 2000;

/** A phrase in quotes, which may not be closed yet; or else a word. */
const SEARCH_TERM = /["“„«]([^"“”„«»]+)(?:["“”»](?!\S)|$)|‘([^‘]+)’(?!\S)|\S+/g;
/** The sign of a cut, with any brackets that a preview closes after it. */
const CUT_END = /^…(?=.*\w)|(?:…[…\]}]*|\.\.\.)$/g;

const QUOTE = String.raw`\\?["“”„«»]`;
/** What one layout of a value has around a comma or a colon, and another lacks: `a: b` is also `"a":"b"`. */
const LAYOUT = String.raw`(?:[\s"]|\\["nrt]){0,200}`;
const SPACING = String.raw`(?:[\s"“”{]|\\["nrt]){1,200}`;

/** @type {[RegExp, (part: string) => string][]} Each kind of part in a word, with the pattern for it. */
const SPELLINGS = [
  [/\[\]|\{\}/, literalPattern],
  [/\s*[:,{}[\]]\s*/, (part) => LAYOUT + literalPattern(part.trim()) + LAYOUT],
  [/\s+/, () => SPACING],
  [/\\*["“”„«»]/, () => QUOTE],
  [/['‘’ʼ´]/, () => "['‘’ʼ´]"],
  [/[-‐‑–—−]/, () => "[-‐‑–—−]"],
  [/…|\.\.\./, () => String.raw`(?:…|\.\.\.)`],
  [/\\+u[\da-fA-F]{4}/, (part) => String.raw`(?:\\{1,4}${part.slice(-5)}|${part.slice(-6)})`],
  [/\\+[nrt]/, (part) => String.raw`(?:\\{1,4}${part.slice(-1)}|${part.slice(-2)})`],
  [/\\+/, () => String.raw`\\{1,4}`],
  [/[^]/, letterPattern],
];
const WORD_PART = new RegExp(SPELLINGS.map(([kind]) => `(${kind.source})`).join("|"), "gu");

/** @type {Map<string, RegExp>} */
const wordPatterns = new Map();
/** @type {WeakMap<object, string>} */
const joinedTexts = new WeakMap();

/**
 * The words of a search. Words in quotes, straight or curly, count as one.
 * @param {string | null} search
 */
export function searchWords(search) {
  const terms = [...(search ?? "").slice(0, MAX_SEARCH).normalize().matchAll(SEARCH_TERM)];
  const words = terms.map(([term, double, single]) => double ?? single ?? term);
  const uncut = words.map((word) => word.replace(CUT_END, "")).filter(Boolean);
  return uncut.length ? uncut : words;
}

/**
 * The pattern that finds a word in any case, with any style of quote or dash, and in any layout of JSON.
 * @param {string} word
 */
export function patternOf(word) {
  if (wordPatterns.size > MAX_PATTERNS) wordPatterns.clear();
  const pattern = wordPatterns.get(word) ?? new RegExp(patternSource(word), "i");
  wordPatterns.set(word, pattern);
  return pattern;
}

/**
 * The patterns of a search, the most telling first: its words side by side, and then each word by its length.
 * @param {string[]} words
 */
export function rankedPatterns(words) {
  const ranked = new Set([words.join(" "), ...words.toSorted((first, second) => second.length - first.length)]);
  return words.length ? [...ranked].map(patternOf) : [];
}

/**
 * Whether every word is in one of some texts.
 * @param {string[]} words
 * @param {string[]} texts
 */
export function hasWords(words, texts) {
  return words.map(patternOf).every((pattern) => texts.some((text) => pattern.test(text)));
}

/**
 * An item's texts as one. They are gathered only the first time.
 * @param {object} item
 * @param {() => string[]} texts
 */
export function searchable(item, texts) {
  if (!joinedTexts.has(item)) joinedTexts.set(item, texts().join("\0"));
  return joinedTexts.get(item) ?? "";
}

/** @param {string} word */
function patternSource(word) {
  const parts = [...word.matchAll(WORD_PART)].map(([part, ...kinds]) => SPELLINGS[kinds.findIndex(Boolean)][1](part));
  // Layout at an end, or twice in a row, would find nothing more, and would make the search slow.
  return parts.join("").split(LAYOUT).filter(Boolean).join(LAYOUT);
}

/**
 * A letter with an accent may be stored as one character or as two.
 * @param {string} letter
 */
function letterPattern(letter) {
  const apart = letter.normalize("NFD");
  return apart === letter ? literalPattern(letter) : `(?:${letter}|${literalPattern(apart)})`;
}

/** @param {string} text */
function literalPattern(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
