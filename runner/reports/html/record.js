// The dialog that an execution opens in.

const SHORT_LOG = 3;

/**
 * @param {number} count
 * @param {string} noun
 */
function leftOut(count, noun) {
  return count > 0 && element("p.small.cut", `${counted(count, noun)} left out of this page.`);
}

/** @param {string} text */
function holdsJson(text) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/**
 * A script must treat data, and text that holds JSON, differently: so the label says which this is.
 * @param {string} name
 * @param {Value} value
 */
function valueView(name, value) {
  const isJsonText = !value.isData && holdsJson(value.text);
  const kind = value.isData ? "" : isJsonText ? "text that holds JSON" : value.text ? "text" : "empty text";
  return element(
    "div.value",
    element("p.small", element("strong", name), name && kind && " · ", kind),
    element("pre", value.isData || isJsonText ? indented(value.text) : value.text),
    leftOut(value.more, "more character"),
  );
}

/**
 * @param {Child[]} summary
 * @param {...Child} content
 */
function foldable(summary, ...content) {
  return element("details", element("summary", ...summary), ...content);
}

/**
 * @param {string} tone
 * @param {string} title
 * @param {Placed & {excerpt?: string[] | null}} found
 */
function noticeView(tone, title, { message, file, line, column, excerpt }) {
  return element(
    `div.notice.${tone}`,
    element("strong", title),
    line !== null && element("span.small", " ", [file, line, column].filter(Boolean).join(":")),
    element("p.text", message),
    excerpt && element("pre", excerpt[0], element("mark", excerpt[1]), excerpt[2]),
  );
}

/**
 * @param {Indicator} indicator
 * @param {string | false} name
 */
function indicatorView({ score, text, info }, name) {
  return element(
    "div.indicator",
    name && element("p.small", element("strong", name), " · ", score === null ? "error" : scoreText(score)),
    text ? element("p.text", text) : element("p.small", "No justification."),
    info && foldable(["additionalInfo"], valueView("", info)),
  );
}

/** @param {ResultDetail} result */
function logView({ log, logCount = 0 }) {
  if (!log) return null;
  const lines = log.flatMap(([level, message]) => [element("span.level", `${level.padEnd(5)} `), `${message}\n`]);
  const made = foldable(
    ["Log ", element("span.small", counted(logCount, "line"))],
    leftOut(logCount - log.length, "earlier line"),
    element("pre", ...lines),
  );
  made.toggleAttribute("open", logCount <= SHORT_LOG && log.every(([, message]) => message.length < 200));
  return made;
}

/**
 * @param {Cell} cell
 * @param {number} metric
 * @param {ResultDetail} result
 */
function resultView(cell, metric, result) {
  const { name, indicators: names } = metrics[metric];
  const { indicators = [], error, warnings = [], more = 0, generated } = result;
  return element(
    "div.result",
    element("div.heading", element("h4", name), cell.change && changeNote(cell.change), verdict(cell)),
    error && noticeView("bad", error.kind, error),
    ...indicators.map((one, index) =>
      indicatorView(one, names[index] ?? (indicators.length > 1 && `Indicator ${index + 1}`)),
    ),
    ...warnings.map((warning) => noticeView("warn", warning.code, warning)),
    more > 0 && element("p.small.cut", `Indicators and warnings left out of this page: ${thousands(more)}.`),
    generated && foldable(["generated_response"], valueView("", generated)),
    logView(result),
  );
}

/** @param {string[][]} facts */
function factsView(facts) {
  const known = facts.filter(([, text]) => text);
  return element("dl.facts", ...known.flatMap(([name, text]) => [element("dt", name), element("dd.text", text)]));
}

/** @param {Detail} detail */
function conversationView({ messages, messageCount = 0 }) {
  if (!messages) return [];
  const turns = messages.map(({ role, text }) =>
    element(
      role === "user" ? "li.user" : "li",
      element("span.small", role),
      element("div", element("p.text", text.text), leftOut(text.more, "more character")),
    ),
  );
  return [
    element("h3", "Conversation ", element("span.small", counted(messageCount, "message"))),
    element("ol.conversation", ...turns),
    leftOut(messageCount - messages.length, "later message"),
  ];
}

/** @param {Detail} detail */
function callsView({ calls, callCount = 0 }) {
  if (!calls) return [];
  const items = calls.map(({ agent, name, hint, parts }, index) =>
    element(
      "li",
      agent !== (calls[index - 1]?.agent ?? "") && element("p.small.agent", "Called by ", element("strong", agent)),
      foldable(
        [element("strong", name || "(no name)"), " ", element("span.small", hint)],
        ...parts.map(([key, value]) => valueView(key, value)),
      ),
    ),
  );
  return [
    element("h3", "Tool calls ", element("span.small", counted(callCount, "call"))),
    element("ol.calls", ...items),
    leftOut(callCount - calls.length, "later call"),
  ];
}

/** @param {Row} row */
function absenceView(row) {
  const what = row.cells[0].bare ? "justifications, logs" : "logs";
  return element(
    "p.notice",
    `To stay small, this page leaves out this record's ${what}, conversation and tool calls. Its results are in `,
    element("code", "results.jsonl"),
    ", and ",
    element("code", "metricrig parse SOURCE --plan ID"),
    " prints its execution.",
  );
}

/**
 * @param {Row} row
 * @param {Detail | null} detail
 */
function recordView(row, detail) {
  return element(
    "div",
    factsView(detail?.facts ?? [["Request", row.request]]),
    element("h3", "Results"),
    ...row.cells.map((cell, metric) => resultView(cell, metric, detail?.results[metric] ?? cell)),
    ...(detail ? [...callsView(detail), ...conversationView(detail)] : [absenceView(row)]),
    Boolean(detail?.other?.length) && element("h3", "Other data"),
    ...(detail?.other ?? []).map(([name, value]) => foldable([name], valueView("", value))),
  );
}

/** Shows one execution of a list, and steps through the others. */
class RecordDialog {
  /** @type {HTMLDialogElement} */
  #dialog = byId("record");
  /** @type {Row[]} */
  #list = [];
  #index = 0;
  /** @type {(row: Row) => void} */
  #leave = () => {};

  constructor() {
    byId("record-previous").addEventListener("click", () => this.#show(this.#index - 1));
    byId("record-next").addEventListener("click", () => this.#show(this.#index + 1));
    byId("record-close").addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => this.#leave(this.#list[this.#index]));
    this.#dialog.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[plainKey(event)];
      if (step) this.#show(this.#index + step);
    });
    this.#dialog.addEventListener("mousedown", (event) => {
      if (event.target !== this.#dialog) return;
      event.preventDefault();
      this.#dialog.close();
    });
  }

  /**
   * @param {Row[]} list
   * @param {Row} row
   * @param {(row: Row) => void} leave Told which execution was showing when the dialog closed.
   */
  async open(list, row, leave) {
    this.#list = list;
    this.#leave = leave;
    await this.#show(list.indexOf(row));
    this.#dialog.showModal();
    byId("record-body").scrollTop = 0;
  }

  /** @param {number} index */
  async #show(index) {
    const row = this.#list[index];
    if (!row) return;
    this.#index = index;
    const detail = await detailOf(row);
    if (row !== this.#list[this.#index]) return;
    byId("record-title").textContent = printable(row.id);
    byId("record-place").textContent = `Record ${thousands(index + 1)} of ${thousands(this.#list.length)}`;
    setAvailable(byId("record-previous"), index > 0);
    setAvailable(byId("record-next"), index < this.#list.length - 1);
    const body = byId("record-body");
    if (body.contains(document.activeElement)) body.focus();
    body.replaceChildren(recordView(row, detail));
    body.scrollTop = 0;
  }
}
