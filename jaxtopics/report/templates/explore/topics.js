// The list of groups and topics, and what is said of the chosen one.
const ALL_SHOWN = 30; // topics. With more, only the chosen group is open

function treeItem(id, changes, name, size, colour, isCurrent, note) {
  const dot = make("span", { className: "dot" });
  dot.style.background = colour;
  const link = make("a", { id, href: linkToChoice(changes) }, dot, make("bdi", {}, name), note, make("small", {}, count(size)));
  link.setAttribute("aria-current", isCurrent);
  return make("li", {}, link);
}

function topicItem(place) {
  const topic = data.topics[place];
  const word = !nameOf(place) ? "dropped" : place in newNames && partners(place).length > 1 ? "merged" : topic.origin === "new" && "new";
  const note = word && make("span", { className: "badge" }, word);
  const isCurrent = chosenTopic() === place;
  const item = treeItem(`topic-${topic.topic}`, { topic: topic.topic }, shownName(place), topic.documents, colours[place], isCurrent, note);
  item.classList.toggle("dropped", !nameOf(place));
  return item;
}

function inOrder(items, record) {
  const orders = {
    size: (a, b) => b.documents - a.documents,
    name: (a, b) => collator.compare(a.name, b.name),
    number: (a, b) => (a.topic ?? a.group) - (b.topic ?? b.group),
  };
  return [...items].sort((a, b) => orders[byId("order").value](record(a), record(b)));
}

const topicItems = (places) => inOrder(places, (place) => ({ ...data.topics[place], name: shownName(place) })).map(topicItem);

function renderTree() {
  const groups = inOrder(data.groups, (group) => group).map((group) => {
    if (group.places.length === 1 && group.name === data.topics[group.places[0]].name) return topicItem(group.places[0]);
    const item = treeItem(`group-${group.group}`, { group: group.group }, group.name, group.documents, group.colour, chosenGroup() === group);
    const isOpen = data.topics.length <= ALL_SHOWN || chosenGroup() === group || group.places.includes(chosenTopic());
    if (isOpen) item.append(make("ul", {}, ...topicItems(group.places)));
    return item;
  });
  const isUnclear = !chosenPlaces() && view.get("status") === "unclear";
  byId("tree").replaceChildren(
    treeItem("all", {}, "All texts", data.counts.rows, "transparent", !chosenPlaces() && !isUnclear),
    ...(groups.length ? groups : topicItems(bySize)),
    treeItem("unclear", { status: "unclear" }, "Unclear", data.counts.unclear, GREY, isUnclear),
  );
}

const openParts = new Set();
/** A part that folds, and stays as the reader left it. */
function folded(id, summary, ...children) {
  const part = make("details", { open: openParts.has(id) }, make("summary", { id }, summary), ...children);
  part.ontoggle = () => openParts[part.open ? "add" : "delete"](id);
  return part;
}

function comparisonPart(comparison, index, topic) {
  const documents = comparison.documents[topic.topic];
  if (!documents) return "";
  const shares = documents.map((number, level) => number / comparison.sizes[level]);
  const rows = comparison.levels.map((name, level) =>
    make(
      "tr", {}, make("th", {}, make("bdi", {}, name)),
      make("td", {}, make("meter", { value: shares[level] / (Math.max(...shares) || 1) })),
      make("td", {}, `${percent(shares[level])} (${count(documents[level])} of ${count(comparison.sizes[level])})`),
    ),
  );
  const finding = comparison.findings[topic.topic] ?? "does not differ by more than chance.";
  const summary = `${comparison.column === null ? "Since the update" : `By ${comparison.column}`}, it ${finding}`;
  return folded(`comparison-${index}`, summary, make("table", {}, ...rows));
}

function renderChosen() {
  const place = chosenTopic();
  const record = data.topics[place] ?? chosenGroup();
  if (!record) return byId("chosen").replaceChildren();
  const overlap = hasPassages ? " A row may have several topics, so shares add up to more than 100%." : "";
  const size = `${plural(record.documents, "row")}, ${percent(record.share)} of ${count(data.counts.counted)}.${overlap}`;
  const heading = make("h2", {}, make("bdi", {}, place === undefined ? record.name : shownName(place)));
  if (place === undefined) {
    return byId("chosen").replaceChildren(heading, make("p", { className: "quiet" }, `${plural(record.topics.length, "topic")}: ${size}`));
  }
  const merged = partners(place).filter((other) => other !== place).map((other) => data.topics[other].name);
  byId("chosen").replaceChildren(
    heading,
    make("p", { className: "quiet" }, `Topic ${record.topic}: ${size}`),
    record.description && make("p", { dir: "auto" }, record.description),
    record.verdict && make("p", {}, make("span", { className: `badge ${record.verdict}` }, record.verdict), ` ${record.reason}`),
    make("p", { dir: "auto", className: "quiet" }, record.words.split(" ").join(", ").replaceAll("_", " ")),
    merged.length ? make("p", {}, "It will be merged with ", make("bdi", {}, merged.join("; ")), ".") : "",
    nameOf(place) ? "" : make("p", {}, "It will be dropped, and its texts will be unclear."),
    ...data.comparisons.map((comparison, index) => comparisonPart(comparison, index, record)),
    folded("edit", "Rename, merge or drop", editForm(place)),
  );
}
