// One task, with every run's answer to it.
function fromHtml(html) {
  return element("template", { innerHTML: html }).content;
}

function neighbours(task, filters) {
  const siblings = matching(filters);
  const at = siblings.indexOf(task);
  const link = (other, text) => (other && at >= 0 ? element("a", { href: addressOf("task", other.id, filters) }, text) : "");
  const back = element("a", { href: addressOf("tasks", "", filters) }, "The list");
  return element("p", { className: "links" }, back, link(siblings[at - 1], "Previous"), link(siblings[at + 1], "Next"));
}

function answerCard(answer, task, shown, prompt) {
  const name = element("a", { href: addressOf("run", answer.run, "") }, runsByLetter.get(answer.run).name);
  const variant = element("span", { className: "muted" }, variantOf(answer, task));
  const heading = element("h2", {}, badge(answer.run), " ", name, " ", variant);
  return element("section", { className: "card answer" }, heading, fromHtml(shown), fromHtml(prompt));
}

async function taskView(id, filters) {
  const task = tasks.find((task) => task.id === id);
  if (!task) {
    const back = element("a", { href: "#/tasks" }, "See the list.");
    return [element("h1", { tabIndex: -1 }, "No such task"), element("p", {}, `This report has no task ${id}. `, back)];
  }
  // The answers that the reader came for stand first.
  const answers = task.answers.toSorted((a, b) => fitsAnswer(b, filters) - fitsAnswer(a, filters));
  const references = answers.flatMap((answer) => [answer.shown, answer.prompt]);
  const [asked, ...texts] = await storedTexts([task.asked, ...references]);
  return [
    neighbours(task, filters),
    element("h1", { tabIndex: -1 }, task.id),
    task.answers.length > 1 ? element("p", {}, resultChips(task)) : "",
    fromHtml(asked),
    ...answers.map((answer, at) => answerCard(answer, task, texts[2 * at], texts[2 * at + 1])),
  ];
}

