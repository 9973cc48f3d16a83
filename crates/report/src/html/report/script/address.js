// The address holds all that a view shows: #/VIEW/NAME?FILTERS.
function readAddress() {
  const [, view, name, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/);
  return { view, name: new URLSearchParams(`name=${name}`).get("name"), filters: new URLSearchParams(query) };
}

function addressOf(view, name, filters) {
  const path = name ? `/${encodeURIComponent(name).replaceAll("%2F", "/")}` : "";
  return `#/${view}${path}${String(filters) ? `?${filters}` : ""}`;
}

// What is needed to come back to the same spot of this view.
function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
}

