const STATES = ["wrong", "failing", "at_risk", "healthy", "not_judged"], SEVERITIES = ["error", "warning", "note"];
const databaseOf = table => table.slice(0, table.indexOf("."));
const pictures = new Map(Object.entries(data.pictures));
const reasons = new Map(grouped(report.not_checked, each => each.table));

const tables = data.tables.map(([name, state, owner, team, unjudged]) => {
  const why = reasons.get(name)?.[0].reason ?? (unjudged && (Object.hasOwn(WORDS, unjudged) ? say(unjudged) : say("ofKind", unjudged)));
  const table = { name, state, why, database: databaseOf(name), owner: owner || say("unknown"), team: team === "(no team)" ? say(team) : team };
  return Object.assign(table, { text: [name, state, say(state), table.owner, table.team, why].join("\n").toLowerCase() });
});
const tablesByName = new Map(tables.map(each => [each.name, each]));

function adopt(finding, status) {
  const table = tablesByName.get(finding.table), more = data.more[finding.id] ?? {};
  const database = finding.table ? databaseOf(finding.table) : more.database || say("noDatabase");
  const effects = Object.entries(finding.engines).map(([engine, effect]) => [engine, effect, say(effect), finding.engine_details[engine]]);
  Object.assign(finding, more, { status, database, owner: table?.owner ?? say("unknown"), team: table?.team ?? "", state: table?.state ?? "" });
  finding.text = [finding.table, finding.path, finding.rule, data.rules[finding.rule], finding.owner, finding.team, finding.state && say(finding.state), finding.message,
    finding.columns, finding.partitions, effects].flat(2).join("\n").toLowerCase();
  return finding;
}
const HAS_BASELINE = Boolean(report.unchanged);
const STATUSES = HAS_BASELINE ? { new: report.findings, still_there: report.unchanged, fixed: report.fixed, not_rechecked: report.not_rechecked } : { "": report.findings };
const findings = Object.entries(STATUSES).flatMap(([status, some]) => some.map(each => adopt(each, status)));
const findingsById = new Map(findings.map(each => [each.id, each]));
const gist = finding => IS_CHINESE ? data.rules[finding.rule] : finding.message;

function repairWords({ status, reason, flag, offline, from_sample: sampled }, isBrief) {
  const asked = flag && Object.hasOwn(WORDS, flag) && say(flag), why = isBrief && IS_CHINESE ? asked : [asked, reason].filter(Boolean).join(say("stop"));
  return [html("b", { class: status }, say(status, flag), sampled && say("fromSample"), offline && say("offline")), why && [say("colon"), why]];
}

function partitionWords(finding) {
  if (!finding.ranges) return listed(finding.partitions, finding.partition_count);
  const shown = finding.ranges.map(([first, last, , count]) => count > 1 ? say("range", first, last, count) : first);
  return listed(shown, shown.length + finding.partition_count - finding.ranges.reduce((sum, range) => sum + range[3], 0));
}

function details(finding) {
  const facts = [
    IS_CHINESE ? [say("message"), finding.message] : [say("what"), data.rules[finding.rule]],
    ...Object.entries(finding.engines).map(([engine, effect]) => [engine, say(effect) + say("colon") + finding.engine_details[engine]]),
    [say("team"), finding.team],
    [say("owner"), finding.table && finding.owner],
    [say("partitions"), partitionWords(finding)],
    [say("path"), finding.path],
    [say("script"), finding.file && `${finding.file}:${finding.line}`],
    ...Object.entries(finding.evidence).map(([name, value]) => [name === "bytes" ? say("size") : say(name), name === "bytes" ? size(value) : words(value)]),
    [say("alsoHits"), listed(finding.consumers.map(each => each.name ?? each.file))],
    [say("backfill"), listed(finding.backfill.map(each => each.table))],
    [say("nextStep"), finding.next_step],
    [say("alternative"), finding.alternative],
  ];
  const repair = finding.repair, drawn = finding.severity !== "note" && finding.status !== "fixed" && pictures.get(finding.table);
  return html("div", {}, html("dl", {}, facts.filter(each => each[1]).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])),
    repair && html("p", { class: "repair" }, repairWords(repair.reason === finding.next_step ? { ...repair, reason: "" } : repair)),
    repair?.commands.length > 0 && [html("h3", {}, say("changesNothing")), repair.commands.map(command)], drawn && picture(JSON.parse(drawn), finding));
}

function entry(finding, onToggle) {
  const node = html("details", { id: `finding-${finding.id}` }, html("summary", {}, html("b", { class: finding.severity }, say(finding.severity)),
    html("b", {}, finding.table ?? finding.path ?? finding.file), html("span", { class: "dim" }, finding.rule), finding.status && html("i", {}, say(finding.status)), html("span", {}, gist(finding))));
  node.unfold = () => { if (node.children.length === 1) node.append(details(finding)); node.open = true; };
  node.firstChild.onclick = () => { if (node.children.length === 1) node.append(details(finding)); onToggle(finding.id, !node.open); };
  return node;
}
