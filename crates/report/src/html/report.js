// The task list of a report. Only one page of rows is in the document, and texts are unpacked when a row opens.
const PAGE = 50;
const { rows, chunk } = JSON.parse(document.getElementById("rows").textContent);
const [list, count, more, search] = ["list", "count", "more", "search"].map((id) => document.getElementById(id));
const chunks = document.querySelectorAll("script.texts");
const menus = [];
let matching = [];

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), { textContent: text, className: className ?? "" });
}

async function texts(index) {
  const bytes = Uint8Array.from(atob(chunks[Math.floor(index / chunk)].textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json())[index % chunk];
}

function section(title, text) {
  const block = element("pre", title.startsWith("Diff") ? "" : text);
  if (title.startsWith("Diff")) {
    const tone = { "+": "added", "-": "removed" };
    block.append(...text.split("\n").map((line) => element("span", line + "\n", tone[line[0]])));
  }
  const box = element("details", "");
  box.open = title.startsWith("Diff") || text.length < 600;
  box.append(element("summary", title), block);
  return box;
}

function task(index) {
  const { id, facets } = rows[index];
  const box = element("details", "", "task");
  const summary = element("summary", "");
  const run = menus.some(([name]) => name === "run") ? ` · ${facets.run}` : "";
  summary.append(element("span", facets.result, facets.result === "passed" ? "tag good" : "tag"), id, element("span", run, "muted"));
  box.append(summary);
  const fill = async () => box.append(...(await texts(index)).map(([title, text]) => section(title, text)));
  box.addEventListener("toggle", fill, { once: true });
  return box;
}

function showMore() {
  list.append(...matching.slice(list.children.length, list.children.length + PAGE).map(task));
  more.hidden = list.children.length >= matching.length;
}

function filter() {
  const words = search.value.toLowerCase();
  const chosen = menus.filter(([, menu]) => menu.selectedIndex > 0).map(([name, menu]) => [name, menu.value]);
  const fits = ({ id, facets }) => id.toLowerCase().includes(words) && chosen.every(([name, value]) => facets[name] === value);
  matching = rows.flatMap((row, index) => (fits(row) ? [index] : []));
  count.textContent = `${matching.length} of ${rows.length}`;
  list.replaceChildren();
  showMore();
}

for (const name of new Set(rows.flatMap((row) => Object.keys(row.facets)))) {
  const values = [...new Set(rows.map((row) => row.facets[name]))].filter(Boolean);
  if (values.length < 2) continue;
  const menu = Object.assign(element("select", ""), { name, ariaLabel: name, onchange: filter });
  values.sort(new Intl.Collator("en", { numeric: true }).compare);
  menu.append(new Option(`any ${name}`), ...values.map((value) => new Option(value, value)));
  count.before(menu);
  menus.push([name, menu]);
}
search.oninput = filter;
more.onclick = showMore;
filter();
