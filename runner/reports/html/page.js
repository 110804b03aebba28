// The two tables, and the filters.

/**
 * @typedef {{row: Row, reason: number}} Listed `reason` is the metric whose justification the table shows.
 * @typedef {{id: string, metric: number, change: Change, row?: Row}} Changed An execution that went missing has no row.
 */

/**
 * The metric with the worst news of an execution; or else one that changed; or else the first.
 * @param {Row} row
 * @param {number[]} shown
 */
function worstMetric(row, shown) {
  const concern = (/** @type {Cell} */ cell) => 2 * STATES[cell.state].concern + Number("change" in cell);
  return shown.reduce((worst, metric) => (concern(row.cells[metric]) > concern(row.cells[worst]) ? metric : worst));
}

/**
 * A result's justification or error.
 * @param {Cell} cell
 * @param {Child} whose The metric's name, where the table shows several.
 */
function reasonView(cell, whose = null) {
  return element("p", whose, cell.bare ? element("em", "Left out of this table") : reasonOf(cell));
}

/**
 * @param {string} name
 * @param {number} metric
 * @returns {Column<Listed>}
 */
function scoreColumn(name, metric) {
  return {
    title: name,
    style: "score",
    key: ({ row }) => row.cells[metric].score ?? (row.cells[metric].state === "failed" ? -Infinity : -Number.MAX_VALUE),
    draw: ({ row }) => {
      const cell = row.cells[metric];
      return [verdict(cell), cell.change && changeNote(cell.change)];
    },
  };
}

/** @param {RecordDialog} dialog */
function showRecords(dialog) {
  /** @type {PagedTable<Listed>} */
  const table = new PagedTable(byId("records-table"), 25, dialog);
  const scoreColumns = metrics.map(({ name }, metric) => scoreColumn(name, metric));
  /** @type {Column<Listed>[]} */
  const [position, record, justification] = [
    { title: "No.", style: "position", key: ({ row }) => row.position, draw: ({ row }) => [String(row.position)] },
    {
      title: "Record",
      style: "name",
      key: ({ row }) => row.id,
      draw: ({ row }) => [table.opener(row), element("span.request", row.request)],
    },
    {
      title: "Justification",
      style: "reason",
      key: ({ row, reason }) => reasonOf(row.cells[reason]),
      draw: ({ row, reason }) => {
        const cell = row.cells[reason];
        const whose = byId("metric")?.value === "" && element("span.whose", `${metrics[reason].name}: `);
        return [reasonView(cell, whose)];
      },
    },
  ];

  function update() {
    // A page that shrank would scroll, and move the field that is being typed in.
    document.body.style.minHeight = `${scrollY + innerHeight}px`;
    const chosen = byId("metric")?.value;
    const shown = chosen ? [Number(chosen)] : [...metrics.keys()];
    /** @type {[string, string][]} */
    const choices = Object.keys(FILTERS).map((filter) => [filter, byId(filter)?.value]);
    const found = matchingRows(byId("search").value, shown, choices.filter(([, choice]) => choice));
    table.show(
      [position, record, ...shown.map((metric) => scoreColumns[metric]), justification],
      found.map((row) => ({ row, reason: worstMetric(row, shown) })),
      found.length < rows.length ? `, filtered from ${thousands(rows.length)}` : "",
    );
    setAvailable(byId("clear"), Boolean(chosen || byId("search").value) || choices.some(([, choice]) => choice));
  }

  /** @param {Record<string, string | undefined>} choices */
  function filterBy(choices) {
    byId("filters").reset();
    for (const [filter, choice] of Object.entries(choices)) {
      if (byId(filter)) byId(filter).value = choice;
    }
    update();
  }

  byId("search").addEventListener("input", update);
  for (const select of byId("filters").querySelectorAll("select")) select.addEventListener("change", update);
  byId("filters").addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
  byId("clear").addEventListener("click", () => filterBy({}));
  for (const count of byId("metrics").querySelectorAll("[data-metric]")) {
    count.addEventListener("click", () => {
      filterBy({ ...count.dataset });
      byId("records-title").focus();
      byId("records").scrollIntoView();
    });
  }
  update();
}

/**
 * @param {string} title
 * @param {"before" | "after"} side
 * @returns {Column<Changed>}
 */
function sideColumn(title, side) {
  return {
    title,
    style: "plain",
    key: ({ change }) => change[side]?.score ?? -Infinity,
    draw: ({ change }) => [sideText(change, side)],
  };
}

/** @param {RecordDialog} dialog */
function showChanges(dialog) {
  /** @type {PagedTable<Changed>} */
  const table = new PagedTable(byId("changes-table"), 10, dialog);
  const gravity = (/** @type {Changed} */ { change }) => Object.keys(CHANGES).indexOf(change.kind);
  /** @type {Changed[]} */
  const changes = [
    ...rows.flatMap((row) =>
      row.cells.flatMap(({ change }, metric) => (change ? { id: row.id, metric, change, row } : [])),
    ),
    ...missing.map(({ id, metric, ...change }) => ({ id, metric, change })),
  ];
  table.show(
    [
      {
        title: "Record",
        style: "name",
        key: ({ id }) => id,
        draw: ({ id, row }) => [row ? table.opener(row) : element("span.gone", id)],
      },
      {
        title: "Metric",
        style: "plain",
        key: ({ metric }) => metrics[metric].name,
        draw: ({ metric }) => foldingName(metrics[metric].name),
      },
      {
        title: "Change",
        style: "plain",
        key: gravity,
        draw: ({ change }) => [changeLabel(change, CHANGES[change.kind])],
      },
      sideColumn("Before", "before"),
      sideColumn("After", "after"),
      {
        title: "Justification",
        style: "reason",
        key: ({ row, metric }) => (row ? reasonOf(row.cells[metric]) : ""),
        draw: ({ row, metric }) => [row && reasonView(row.cells[metric])],
      },
    ],
    changes.sort((first, second) => gravity(first) - gravity(second)),
  );
}

const recordDialog = new RecordDialog();
showRecords(recordDialog);
if (byId("changes-table")) showChanges(recordDialog);
