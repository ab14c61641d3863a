// Changes are names by topic, as `edit --table` takes them: equal names merge, and a blank one drops.
const STORE = `jaxtopics-${data.key}`;
let newNames = {};
try {
  newNames = JSON.parse(localStorage.getItem(STORE)) ?? {};
} catch {} // a browser may keep nothing for a local file

const tidy = (name) => name.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
const nameOf = (place) => newNames[place] ?? data.topics[place].name;
const shownName = (place) => nameOf(place) || data.topics[place].name;
const nameKey = (place) => tidy(nameOf(place)).normalize("NFKC").toLowerCase();
/** The topics that will be one with this, itself among them. */
const partners = (place) => (nameOf(place) ? bySize.filter((other) => nameKey(other) === nameKey(place)) : [place]);

function setNames(places, name) {
  for (const place of places) {
    if (name === undefined || name === data.topics[place].name) delete newNames[place];
    else newNames[place] = name;
  }
  try {
    localStorage.setItem(STORE, JSON.stringify(newNames));
  } catch {
    window.onbeforeunload = () => true;
  }
  render();
}

function renderPending() {
  const changed = Object.keys(newNames).length;
  byId("pending").hidden = !changed;
  byId("changed").textContent = `${plural(changed, "topic")} changed. The counts follow once the changes are applied.`;
}

/** The form that renames, merges and drops one topic. */
function editForm(place) {
  const name = make("input", { id: "name", value: nameOf(place), dir: "auto", required: true, pattern: ".*\\S.*" });
  const others = bySize.filter((other) => nameOf(other) && !partners(place).includes(other));
  const options = others.map((other) => new Option(nameOf(other), other));
  const into = make("select", { id: "into" }, new Option("choose a topic", ""), ...options);
  const button = (id, label, disabled, onclick) => make("button", { id, type: "button", disabled, onclick }, label);
  const form = make(
    "form", {},
    make("label", {}, "Name", name), make("button", { id: "rename" }, "Rename"),
    make("label", {}, "Merge into", into),
    button("merge", "Merge", !others.length, () => into.value && setNames(partners(place), nameOf(Number(into.value)))),
    button("drop", "Drop", !nameOf(place) || !others.length, () => setNames([place], "")),
    button("undo", "Undo", !(place in newNames), () => setNames([place], undefined)),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    setNames(partners(place), tidy(name.value));
  };
  return form;
}

byId("forget").onclick = () => setNames(bySize, undefined);
byId("save-table").onclick = () => {
  download("topic_names.csv", [["topic", "name"], ...data.topics.map((topic, place) => [topic.topic, nameOf(place)])]);
};
