const TOP = 8;
const severityCounts = some => say("counts", ...SEVERITIES.map(level => some.filter(each => each.severity === level).length));

// `go` shows a view with only these filters.
function addHeadline(go) {
  const { table_states: states, tables: total, partitions, files } = report.summary;
  const hidden = [
    HAS_BASELINE && report.unchanged.length > 0 && say("hiddenByBaseline", severityCounts(report.unchanged)),
    data.only_rules.length > 0 && say("onlyRules", listed(data.only_rules)),
    data.skipped_rules.length > 0 && say("skippedRules", listed(data.skipped_rules)),
    data.only_teams.length > 0 && say("onlyTeams", listed(data.only_teams)),
    report.ignored.length > 0 && say("ignoredCount", report.ignored.length),
    !report.complete && say("notCheckedCount", report.not_checked.length) + say("stop").trim(),
    report.untested_engines.length > 0 && say("untested", listed(report.untested_engines)),
  ].filter(Boolean);
  const headline = !states ? severityCounts(report.findings)
    : states.not_judged === total ? say("noneJudged", total) : say(states.wrong === 1 || total === 1 ? "headlineOfOne" : "headline", states.wrong, total);
  replace("headline", headline, hidden.length > 0 && html("small", {}, " ", hidden.join(" ")));
  replace("states", states && STATES.map(state => html("button", { class: states[state] ? state : "dim", onclick: () => go({ state, status: "all" }) },
    html("b", {}, grouping(states[state])), " ", say(state))));
  replace("scope", say("scope", total, partitions, files, listed(report.engines), data.made_at, severityCounts(report.findings)), report.engines_assumed && [" ", say("assumed")]);
}

function addPriorities(go) {
  const item = (priority, rank) => {
    const lead = findingsById.get(priority.findings[0]), others = priority.tables.length - 1;
    const withCause = new Set(priority.findings.map(id => findingsById.get(id)).filter(each => !each.evidence.source).map(each => each.table)).size;
    const title = withCause > 1 ? [say("manyTables", withCause), say("colon"), data.rules[lead.rule]] : [lead.table, say("colon"), gist(lead)];
    const effects = grouped(Object.keys(lead.engines), engine => lead.engines[engine]).map(([effect, engines]) => listed(engines) + say("colon") + say(effect));
    const stakes = [others > 0 && listed(priority.tables.slice(0, 3), others + 1), ...effects, priority.consumers && say("consumers", priority.consumers), priority.bytes && size(priority.bytes),
      priority.written_at && say("written", new Date(priority.written_at * 1000).toISOString().slice(0, 10)),
      priority.teams.length ? say("team") + say("colon") + listed(priority.teams.map(each => each === "(no team)" ? say(each) : each)) : say("owner") + say("colon") + lead.owner];
    return html("li", {}, html("p", {}, html("b", { class: priority.state }, say(priority.state)), " ", html("button", { onclick: () => go({ first: rank + 1, open: lead.id }) }, title)),
      html("p", { class: "dim" }, stakes.filter(Boolean).join(" · ")), html("p", {}, withCause > 1 && say("forTable", lead.table), repairWords(lead.repair, true)));
  };
  if (report.do_first?.length > 0) replace("first", html("h2", {}, say("doFirst")), html("ol", {}, report.do_first.map(item)));
}

// Each column is a heading, a style, and the filters that its counts stand for.
function addTally(key, tallies, columns, go) {
  const row = ([name, counts]) => [cell(html("button", { onclick: () => go({ [key]: name, status: "all" }) }, name)),
    columns.map(([, style, filters], i) => cell(counts[i] > 0 && html("button", { tabindex: -1, onclick: () => go({ [key]: name, status: "all", ...filters }) }, grouping(counts[i])), `number ${style}`))];
  tallies.sort(([, a], [, b]) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2]);
  const shown = key === "team" ? tallies : tallies.slice(0, TOP);
  byId("summary").append(html("div", {}, html("h2", {}, say("by", say(key))), grid([say(key), ...columns.map(([head]) => numberHead(say(head)))], shown.map(row)),
    shown.length < tallies.length && html("p", { class: "dim" }, say("moreInFilter", tallies.length - shown.length))));
}

function addSummary(go) {
  const standing = findings.filter(each => each.status !== "fixed" && each.status !== "not_rechecked");
  const byState = STATES.map(state => [state, state, { state }]), bySeverity = SEVERITIES.map(severity => [`${severity}s`, severity, { severity }]);
  const byStatus = HAS_BASELINE ? ["new", "still_there", "fixed"].map(status => [status, "", { status }]) : [];
  const tally = (items, columns) => columns.map(([, , filters]) => items.filter(each => Object.entries(filters).every(([name, value]) => each[name] === value)).length);
  const alarms = new Map(grouped(findings.filter(each => each.severity !== "note"), each => each.team));
  for (const key of tables.length > 0 ? ["team", "database", "owner"] : []) {
    const more = key === "team" ? byStatus : [];
    const tallies = grouped(tables, each => each[key]).map(([name, own]) => [name, [...tally(own, byState), ...tally(alarms.get(name) ?? [], more)]]);
    if (tallies[0][0]) addTally(key, tallies, [...byState, ...more], go);
  }
  for (const key of standing.length === 0 ? [] : tables.length > 0 ? ["rule"] : ["database", "rule"]) {
    addTally(key, grouped(standing, each => each[key]).map(([name, own]) => [name, tally(own, bySeverity)]), bySeverity, go);
  }
}

function addWaste() {
  const sum = own => own.reduce((bytes, each) => bytes + each.evidence.bytes, 0);
  const orphans = [...report.findings, ...report.unchanged ?? []].filter(each => each.rule === "orphan-data" && each.evidence.bytes);
  const places = grouped(orphans, each => each.path.replace(/\/[^/]*$/, "")).map(([place, own]) => [place, own.length, sum(own)]).sort((a, b) => b[2] - a[2]);
  if (places.length === 0) return;
  replace("waste", html("h2", {}, say("waste", size(sum(orphans)))),
    grid([say("below"), numberHead(say("directories")), numberHead(say("size"))], places.slice(0, 2 * TOP).map(([place, n, bytes]) => [cell(place), cell(grouping(n), "number"), cell(size(bytes), "number")])),
    places.length > 2 * TOP && html("p", { class: "dim" }, say("moreInFilter", places.length - 2 * TOP)));
}

function addLimits() {
  const limits = [...report.caveats.map(each => each.reason), ...(report.coverage?.not_looked_at ?? []).map(each => say("notLookedAt", each)),
    ...grouped(report.ignored, each => each.reason).map(([reason, own]) => `${say("ignoredCount", own.length)} ${reason}`)];
  if (limits.length > 0) replace("limits", html("h2", {}, say("limits")), html("ul", {}, limits.map(line => html("li", {}, line))));
}
