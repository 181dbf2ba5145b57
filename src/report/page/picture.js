const MOST_WIRES = 24, MOST_COLUMNS_ACROSS = 4, LONGEST_ROW_ACROSS = 44;

function wiring(layout, view) {
  const ROW = 22, CHARACTER = 7.9, GAP = 110, LONGEST = 34;
  const cut = text => text.length > LONGEST ? text.slice(0, LONGEST - 1) + "…" : text;
  // Of a wide table, the harmed columns come first.
  const harmed = view.columns.filter(each => each.effect), isWide = view.columns.length > MOST_WIRES;
  const columns = isWide ? [...new Set([...harmed, ...view.columns])].slice(0, Math.min(MOST_WIRES, harmed.length + 4)) : view.columns;
  const sources = new Set(columns.map(each => each.source));
  const rank = each => columns.findIndex(column => column.name === each.name.toLowerCase());
  const stored = isWide ? layout.columns.filter(each => sources.has(each.name)).sort((a, b) => rank(a) - rank(b)) : layout.columns.filter(each => layout.columns.length <= MOST_WIRES || sources.has(each.name));
  const left = stored.map(each => cut(`${each.name} ${each.type}`)), right = columns.map(each => cut(each.name + (each.source ? "" : " (NULL)")));
  const width = names => CHARACTER * Math.max(5, ...names.map(each => each.length)), x = width(left), y = row => ROW * (row + 1.5);
  const label = (at, row, text, more) => svg("text", { x: at, y: y(row) + 4, ...more }, text);
  const wires = columns.map((column, to) => {
    const from = stored.findIndex(each => each.name === column.source);
    return from >= 0 && svg("path", { class: column.effect ? "error" : "", d: `M${x + 6} ${y(from)}C${x + GAP / 2} ${y(from)} ${x + GAP / 2} ${y(to)} ${x + GAP - 6} ${y(to)}` });
  });
  const box = { width: x + GAP + width(right), height: y(Math.max(left.length, right.length) - 0.4) };
  const said = columns.map(each => say("wire", each.name, each.source ?? say("nothing"))).join(", ");
  return [svg("svg", { ...box, viewBox: `0 0 ${box.width} ${box.height}`, role: "img", "aria-label": said },
    label(x, -1, say("file"), { "text-anchor": "end", class: "dim" }), label(x + GAP, -1, say("table"), { class: "dim" }), wires,
    left.map((text, row) => label(x, row, text, { "text-anchor": "end" })),
    right.map((text, row) => label(x + GAP, row, text, { class: columns[row].effect ? "error" : "" }))),
  columns.length < view.columns.length && html("p", { class: "dim" }, say("moreColumns", view.columns.length - columns.length))];
}

// Wide rows stand upright, with the harmed columns on top, so that every value is whole on a phone and on paper.
function sampleRows({ columns, rows = [], differs = [], extra_row: extra }, harmedNames = []) {
  const all = extra ? [extra, ...rows] : rows, marks = extra ? [extra.map(() => true), ...differs] : differs;
  if (all.length === 0) return null;
  const value = (row, column) => cell(column < all[row].length ? words(all[row][column]) : "", marks[row]?.[column] ? "error" : "");
  const places = columns.map((_, place) => place);
  if (columns.length <= MOST_COLUMNS_ACROSS && [columns.map(each => each.name), ...all].every(row => words(row).length <= LONGEST_ROW_ACROSS)) {
    return [grid(columns.map(each => each.name), all.map((_, row) => places.map(place => value(row, place))), "rows"), extra && html("p", { class: "dim" }, say("extraRowFirst"))];
  }
  const isHarmed = place => Boolean(columns[place].effect) || differs.some(row => row[place]) || harmedNames.includes(columns[place].name);
  const heads = all.map((_, row) => extra && row === 0 ? say("extraRow") : say("row", row + !extra));
  return grid([say("column"), ...heads], places.sort((a, b) => isHarmed(b) - isHarmed(a))
    .map(place => [html("th", {}, columns[place].name), all.map((_, row) => value(row, place))]), "rows");
}

function strip(ranges, hitCount, { count, first, last }) {
  const runs = [];
  let end = 0;
  for (const [from, to, start, length] of ranges) {
    if (start > end) runs.push(html("span", { class: "spared", style: `flex: ${start - end}` }));
    runs.push(html("span", { class: "hit", style: `flex: ${length}`, title: say("range", from, to, length) }));
    end = start + length;
  }
  if (count > end) runs.push(html("span", { class: "spared", style: `flex: ${count - end}` }));
  const hit = say("hit", hitCount, count), key = style => html("span", { class: `key ${style}` });
  return [html("h3", {}, key("hit"), hit, hitCount < count && html("span", { class: "dim" }, " \u2003", key("spared"), say("spared"))),
    html("div", { class: "strip", role: "img", "aria-label": hit }, runs), html("div", { class: "ends dim" }, html("span", {}, first), html("span", {}, last))];
}

// Engines that wire the columns alike may still differ in the rows that they return.
function figures(layout, finding) {
  return layout.engines.flatMap(view => grouped(view.engines, engine => finding.engines[engine]).map(([effect, engines]) => html("figure", {},
    html("figcaption", {}, engines.join(", "), effect?.endsWith("rows") && html("span", { class: "error" }, say("colon"), say(effect))),
    view.columns && [wiring(layout, view), sampleRows(view)],
    view.error && html("p", { class: "error" }, say("fails"), say("colon"), view.error), html("p", { class: "dim" }, view.skipped ?? view.unknown))));
}

function picture({ layouts, partitions }, finding) {
  const sources = layout => layout.engines.flatMap(view => view.columns ?? []).filter(each => each.effect).map(each => each.source);
  return [finding.ranges && partitions && strip(finding.ranges, finding.partition_count, partitions),
    layouts.map((layout, index) => html("section", {}, html("h3", {}, say("layout", index + 1, layout.summary)),
      html("div", { class: "views" }, figures(layout, finding),
        layout.rows.length > 0 && html("figure", {}, html("figcaption", {}, say("fileItself")), sampleRows(layout, sources(layout))))))];
}
