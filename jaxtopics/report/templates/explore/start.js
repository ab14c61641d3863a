// Draw the view, and again whenever it changes.
const isNarrow = matchMedia("(max-width: 999px)");

function render() {
  const focused = document.activeElement.id;
  renderTree();
  renderChosen();
  renderPending();
  renderTexts();
  renderMap();
  // What had the focus may have been made anew, or be gone.
  const again = byId(focused);
  if (again !== document.activeElement && focused) (again?.checkVisibility() && !again.disabled ? again : byId("count")).focus();
}

/** Move to another view. While a search is typed, each letter replaces the last view in the history. */
function go(link, replaces) {
  view = new URLSearchParams(link.slice(1));
  render();
  try {
    history[replaces ? "replaceState" : "pushState"](null, "", link);
  } catch {} // a page that is shown inside a mail program may have no history
}

window.onhashchange = () => {
  view = new URLSearchParams(location.hash.slice(1));
  if (isNarrow.matches && chosenTopic() !== undefined) byId("chooser").open = false;
  render();
  document.querySelector("main").scrollTop = 0;
};
byId("order").onchange = renderTree;
byId("skip").onclick = (event) => {
  event.preventDefault();
  byId("search").focus();
};
byId("chooser").open = !isNarrow.matches;
render();
new ResizeObserver(renderMap).observe(canvas);
