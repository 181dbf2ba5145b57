// Everything from the warehouse passes through here, as text.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value; else node.setAttribute(name, value);
  }
  node.append(...children.flat(4).filter(each => each || each === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const replace = (id, ...children) => { byId(id).replaceChildren(); fill(byId(id), {}, children); };
const cell = (content, style = "") => html("td", { class: style }, content);
const numberHead = text => html("th", { class: "number" }, text);
const grid = (heads, rows, style = "") => html("table", { class: style },
  html("thead", {}, html("tr", {}, heads.map(head => head.nodeType ? head : html("th", {}, head)))),
  html("tbody", {}, rows.map(cells => html("tr", {}, cells))));
const words = value => Array.isArray(value) ? value.map(words).join("; ") : value === null ? "NULL" : typeof value === "object" ? JSON.stringify(value) : String(value);
const listed = (items, total = items.length) => total > items.length ? say("andOthers", items.join(say("comma")), total - items.length) : items.join(say("comma"));

function size(bytes) {
  const unit = Math.min(5, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return unit ? `${(bytes / 1024 ** unit).toFixed(1)} ${"KMGTP"[unit - 1]}iB` : say("bytes", bytes);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return [...groups];
}

// navigator.clipboard is not there on a page that is served over plain HTTP.
function command(text) {
  const code = html("code", {}, text);
  const copy = event => {
    getSelection().selectAllChildren(code);
    if (document.execCommand("copy")) event.target.textContent = say("copied");
  };
  return html("div", { class: "command" }, code, html("button", { onclick: copy }, say("copy")));
}
