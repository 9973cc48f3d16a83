// Shows the view that the address names.
const reportTitle = document.title;

async function viewAt({ view, name, filters }) {
  if (view === "tasks") showList(filters);
  if (view === "task") {
    const address = location.hash;
    const parts = await taskView(name, filters);
    if (location.hash !== address) return null;
    document.getElementById("task").replaceChildren(...parts);
  }
  const id = { tasks: "tasks", task: "task", run: `run-${name}` }[view];
  return document.getElementById(id) ?? document.getElementById("overview");
}

async function showView() {
  const shown = await viewAt(readAddress());
  if (!shown) return;
  const wasHidden = shown.hidden;
  for (const view of document.querySelectorAll(".view")) view.hidden = view !== shown;
  const heading = shown.querySelector("h1");
  document.title = shown.id === "overview" ? reportTitle : `${heading.textContent} · ${reportTitle}`;
  const left = shown.querySelectorAll("a")[history.state?.link];
  if (wasHidden || shown.id === "task") (left ?? heading).focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
}

// Back returns to the link by which the view was left.
addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  const links = [...(link?.closest(".view")?.querySelectorAll("a") ?? [])];
  if (link) remember({ scroll: scrollY, link: links.indexOf(link) });
});
history.scrollRestoration = "manual";
addEventListener("hashchange", showView);
await showView();
