// The task list. Its menus are always set from the address, and only its first rows are in the document.
const PAGE = 50;
const OF_AN_ANSWER = ["run", "result", "format", "repeat"];
const [form, count, list, more] = ["filters", "count", "list", "more"].map((id) => document.getElementById(id));
const facetNames = [...new Set(tasks.flatMap((task) => Object.keys(task.facets)))];
const isSeveral = runs.length > 1;
let listed = [];

function fitsAnswer(answer, filters) {
  const fits = (name, value) => answer[name] === value || (name === "result" && answer.tone === value);
  return OF_AN_ANSWER.every((name) => !filters.get(name) || fits(name, filters.get(name)));
}

// With one run, it is its formats or repeats that may disagree.
function disagrees(task) {
  const graded = task.answers.filter((answer) => answer.tone !== "open");
  const groups = Map.groupBy(graded, (answer, at) => (isSeveral ? answer.run : at));
  const shareOf = (answers) => answers.filter((answer) => answer.tone === "passed").length / answers.length;
  return new Set([...groups.values()].map(shareOf)).size > 1;
}

function searchedText(task) {
  const ofAnswers = task.answers.map(({ result, format }) => `${result} ${task.id}-${format ?? ""}`);
  task.words ??= [task.note, ...Object.values(task.facets), ...ofAnswers].join(" ").toLowerCase();
  return task.words;
}

function matching(filters) {
  const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = facetNames.filter((name) => filters.get(name)).map((name) => [name, filters.get(name)]);
  return tasks.filter(
    (task) =>
      chosen.every(([name, value]) => task.facets[name] === value) &&
      task.answers.some((answer) => fitsAnswer(answer, filters)) &&
      words.every((word) => (task.words ?? searchedText(task)).includes(word)) &&
      (!filters.get("disagree") || disagrees(task)),
  );
}

// What tells an answer from its run's others to the same task.
function variantOf(answer, task) {
  const varies = (name) => task.answers.some((other) => other.run === answer.run && other[name] !== answer[name]);
  return [varies("format") && answer.format, varies("repeat") && `repeat ${answer.repeat}`].filter(Boolean).join(", ");
}

function resultChips(task) {
  const chip = (answer) => {
    const tag = element("span", { className: `tag ${answer.tone}` }, answer.result);
    return element("span", { className: "chip" }, isSeveral ? badge(answer.run) : "", variantOf(answer, task), tag);
  };
  return element("span", { className: "chips" }, ...task.answers.map(chip));
}

function listRow(task, filters) {
  const note = task.note && element("code", { className: "muted" }, task.note);
  const name = element("span", { className: "id" }, task.id, note);
  return element("a", { className: "task", href: addressOf("task", task.id, filters) }, name, resultChips(task));
}

function showRowsUpTo(length, filters) {
  list.append(...listed.slice(list.children.length, length).map((task) => listRow(task, filters)));
  more.hidden = list.children.length >= listed.length;
}

function showList(filters) {
  for (const control of form.elements) showFilter(control, filters.get(control.name) ?? "");
  listed = matching(filters);
  count.replaceChildren(`${listed.length} of ${tasks.length} tasks`);
  if (String(filters)) count.append(". ", element("a", { href: "#/tasks" }, "Clear the filters"));
  list.replaceChildren();
  showRowsUpTo(history.state?.rows ?? PAGE, filters);
}

function showFilter(control, value) {
  if (control.type === "checkbox") {
    control.checked = Boolean(value);
    return;
  }
  if (control.options) {
    if (![...control.options].some((option) => option.value === value)) control.append(new Option(value, value));
    control.hidden = control.options.length <= 2 && !value;
  }
  if (control.value !== value) control.value = value;
}

function chosenFilters() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

function optionsOf(name) {
  if (name === "run") return runs.map(({ letter, name }) => new Option(`${letter}: ${name}`, letter));
  const holders = OF_AN_ANSWER.includes(name) ? tasks.flatMap((task) => task.answers) : tasks.map((task) => task.facets);
  const values = [...new Set(holders.map((holder) => holder[name]))].filter(Boolean);
  const options = values.sort(new Intl.Collator("en", { numeric: true }).compare).map((value) => new Option(value, value));
  return name === "result" ? [new Option("all failures", "failed"), ...options] : options;
}

for (const name of ["result", "run", ...facetNames, "format", "repeat"]) {
  form.append(element("select", { name, ariaLabel: name }, new Option(`any ${name}`, ""), ...optionsOf(name)));
}
const disagreement = element("input", { type: "checkbox", name: "disagree", value: "yes" });
const canDisagree = tasks.some((task) => task.answers.length > 1);
form.append(element("label", { hidden: !canDisagree }, disagreement, ` only where ${isSeveral ? "runs" : "answers"} disagree`));
if (isSeveral) {
  const entries = runs.map(({ letter, name }) => element("li", {}, badge(letter), " ", name));
  form.after(element("ul", { className: "key" }, ...entries));
}

// A search is one step in the history, however many keys it takes.
form.oninput = ({ target }) => {
  const filters = chosenFilters();
  const isTyping = target.name === "q";
  const step = isTyping && history.state?.isTyping ? "replaceState" : "pushState";
  history[step]({ isTyping }, "", addressOf("tasks", "", filters));
  showList(filters);
};
form.onsubmit = (event) => event.preventDefault();

more.onclick = () => {
  const first = list.children.length;
  showRowsUpTo(first + PAGE, readAddress().filters);
  remember({ rows: list.children.length });
  list.children[first].focus();
};

