// The view is what follows # in the page's address, so that an address can be passed on.
const PAGE = 100, FIRST_LINES = 50, MORE_LINES = 500;
const OF_TABLES = ["state", "team", "database", "owner"], FILTERS = [...OF_TABLES, "rule", "severity", "status"];
const view = () => new URLSearchParams(location.hash.slice(1));
const nameOf = (key, value) => ["state", "severity", "status"].includes(key) ? say(value) : value;

function setView(values, isNewStep) {
  const address = "#" + new URLSearchParams([...values].filter(([, value]) => value));
  history[isNewStep ? "pushState" : "replaceState"](null, "", address);
}

function change(values, isNewStep = true) {
  const next = view();
  for (const [key, value] of Object.entries({ from: "", open: "", ...values })) next.set(key, value);
  setView(next, isNewStep);
  show();
}

function go(filters) {
  setView(Object.entries(filters).filter(([key]) => key !== "status" || HAS_BASELINE), true);
  const hasFindings = show() > 0;
  if (!filters.open) (hasFindings ? byId("search") : byId("tables")).focus();
  if (!filters.open) byId(hasFindings ? "findings-title" : "tables").scrollIntoView();
}

function noteToggle(id, isOpen) {
  const next = view(), ids = next.get("open")?.split(".").filter(each => each !== id) ?? [];
  next.set("open", (isOpen ? [...ids, id] : ids).join("."));
  setView(next, false);
}

// A long list grows on request, and says so.
function growing(id, title, items, render, most = FIRST_LINES) {
  replace(id, items.length > 0 && [html("h2", {}, title), render(items.slice(0, most)), items.length > most && html("p", {}, say("firstOf", most, items.length),
    html("button", { class: "more", onclick: () => growing(id, title, items, render, most + MORE_LINES) }, say("showMore")))]);
}

function showTables(chosen, matchesWords, priority) {
  const own = chosen.filter(([key]) => OF_TABLES.includes(key)), isOwn = table => own.every(([key, value]) => table[key] === value);
  const named = priority && new Set(priority.tables), hasTeams = Boolean(tables[0]?.team);
  const matches = tables.filter(each => isOwn(each) && matchesWords(each.text) && (!named || named.has(each.name)));
  // Those that were not judged are what no finding shows.
  matches.sort((a, b) => (b.state === "not_judged") - (a.state === "not_judged") || STATES.indexOf(a.state) - STATES.indexOf(b.state));
  growing("tables", `${say("tables")} (${grouping(matches.length)})`, matches, some => grid([say("table"), say("state"), say(hasTeams ? "team" : "owner"), say("why")],
    some.map(each => [cell(each.name), cell(say(each.state), each.state), cell(hasTeams ? each.team : each.owner), cell(each.why, "dim")])));
  const lines = report.not_checked.filter(each => isOwn(tablesByName.get(each.table) ?? {}))
    .map(each => [each.table, each.path, each.reason].filter(Boolean).join(": ")).filter(line => matchesWords(line.toLowerCase()));
  growing("unchecked", say("notCheckedCount", lines.length), lines, some => html("ul", {}, some.map(line => html("li", {}, line))), 4 * FIRST_LINES);
}

// Gives the number of findings that match.
function show() {
  const now = view(), search = now.get("q") ?? "", wanted = search.toLowerCase().split(/\s+/), opened = now.get("open")?.split(".") ?? [];
  const priority = report.do_first?.[now.get("first") - 1], ids = priority && new Set(priority.findings);
  const valueOf = key => now.get(key) ?? (key === "status" && HAS_BASELINE ? "new" : "");
  const chosen = FILTERS.map(key => [key, valueOf(key)]).filter(([key, value]) => value && (key !== "status" || value !== "all"));
  const matchesWords = text => wanted.every(word => text.includes(word));
  const matches = findings.filter(each => chosen.every(([key, value]) => each[key] === value) && matchesWords(each.text) && (!ids || ids.has(each.id)));
  const place = matches.findIndex(each => each.id === opened.at(-1));
  const from = place >= 0 ? place - place % PAGE : Math.max(0, Math.min(+now.get("from") || 0, matches.length - 1)), page = matches.slice(from, from + PAGE);

  if (byId("search").value !== search) byId("search").value = search;
  for (const key of FILTERS.filter(byId)) byId(key).value = valueOf(key);
  const named = [priority && `${say("doFirst")} ${now.get("first")}`, search && `${say("search")}${say("colon")}${search}`, ...chosen.map(([key, value]) => say(key) + say("colon") + nameOf(key, value))].filter(Boolean);
  replace("filtered", named.length > 0 && say("filtered", named.join("; ")));
  replace("findings", page.map(each => entry(each, noteToggle)));
  const count = say("findingCount", matches.length);
  replace("shown", page.length < matches.length ? say("part", from + 1, from + page.length, count) : count);
  for (const [id, to] of [["previous", from - PAGE], ["next", from + PAGE]]) {
    Object.assign(byId(id), { disabled: to <= -PAGE || to >= matches.length, hidden: matches.length <= PAGE, onclick: () => change({ from: Math.max(to, 0) }) });
  }
  showTables(chosen, matchesWords, priority);
  const nodes = opened.map(id => byId(`finding-${id}`)).filter(Boolean);
  for (const node of nodes) node.unfold();
  nodes.at(-1)?.firstChild.focus({ preventScroll: true });
  nodes.at(-1)?.scrollIntoView();
  return matches.length;
}

function addFilters() {
  const capital = text => text[0].toUpperCase() + text.slice(1);
  const select = key => {
    const values = { state: tables.length > 0 ? STATES : [], severity: SEVERITIES, status: HAS_BASELINE ? Object.keys(STATUSES) : [] }[key]
      ?? [...new Set([...tables, ...findings].map(each => each[key]).filter(Boolean))].sort();
    const node = html("select", { id: key, onchange: () => change({ [key]: node.value }) }, html("option", { value: key === "status" ? "all" : "" }, say("all")));
    for (const value of values) node.append(html("option", { value }, nameOf(key, value)));
    return values.length > 0 && html("label", {}, capital(say(key)), node);
  };
  const search = html("input", { id: "search", type: "search", placeholder: say("searchHint"), oninput: () => change({ q: search.value }, false) });
  replace("filters", html("label", {}, capital(say("search")), search), FILTERS.map(select), html("button", { id: "clear", type: "button", onclick: () => go({}) }, say("clear")));
  byId("filters").onsubmit = event => event.preventDefault();
}

document.documentElement.lang = IS_CHINESE ? "zh-CN" : "en";
document.title = say("title");
for (const [id, key] of [["skip", "skip"], ["findings-title", "findings"], ["previous", "previous"], ["next", "next"]]) replace(id, say(key));
byId("skip").onclick = () => byId("search").focus();
addHeadline(go);
addPriorities(go);
addSummary(go);
addWaste();
addLimits();
addFilters();
onhashchange = show;
onbeforeprint = () => document.querySelectorAll("details").forEach(node => node.unfold());
show();
if (location.hash.length > 1 && !view().has("open")) byId("findings-title").scrollIntoView();
