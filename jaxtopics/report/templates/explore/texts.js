// The list of texts, its tools, and its download.
const PAGE = 50; // texts that are added at a time
const EXCERPT = 700; // characters that are shown until the reader asks for all
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
let selected = [];

/** A pattern for a topic's words: whole, or with a short ending. */
function wordsPattern(place) {
  const words = data.topics[place].words.split(" ").filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = (word) => word.split("_").map(patternOf).join("[\\s_-]+");
  const whole = (word) => `(?<![\\p{L}\\p{N}])${pattern(word)}(?:e?s)?(?![\\p{L}\\p{N}])`;
  return words.map((word) => (UNSPACED.test(word) ? pattern(word) : whole(word))).join("|");
}

const markers = new Map();
/** Some text as nodes, with what was sought and a topic's words marked. */
function marked(text, place) {
  const source = `(${soughtPatterns().join("|") || "(?!)"})|${(place >= 0 && wordsPattern(place)) || "(?!)"}`;
  if (!markers.has(source)) markers.set(source, new RegExp(source, "giu"));
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(markers.get(source))) {
    nodes.push(text.slice(end, match.index), make("mark", { className: match[1] ? "sought" : "" }, match[0]));
    end = match.index + match[0].length;
  }
  return [...nodes, text.slice(end)];
}

/** A row's text in pieces, each with its topic. In a row of passages, those that are not chosen stand aside. */
function pieces(row) {
  if (!hasPassages) return [{ text: texts[row], place: data.main[row] }];
  const { starts, ends, topics } = data.entries;
  const signs = [...texts[row]]; // offsets count characters, and JavaScript counts some as two
  const chosen = chosenPlaces();
  const entries = (entriesOfRow.get(row) ?? []).filter((entry) => !chosen || chosen.includes(topics[entry]));
  const parts = [];
  let end = 0;
  for (const entry of entries.sort((a, b) => starts[a] - starts[b])) {
    parts.push({ text: signs.slice(end, starts[entry]).join(""), place: -1, isAside: Boolean(chosen) });
    parts.push({ text: signs.slice(starts[entry], (end = ends[entry])).join(""), place: topics[entry] });
  }
  return [...parts, { text: signs.slice(end).join(""), place: -1, isAside: Boolean(chosen) }];
}

/** A row's text. A long one is cut to what lies around the match, or around the chosen passage. */
function textElement(row, isWhole) {
  const parts = pieces(row);
  const isLong = !isWhole && texts[row].length > EXCERPT;
  const sought = soughtPatterns()[0];
  const focus = sought ? texts[row].search(new RegExp(sought, "i")) : parts[0].isAside ? parts[0].text.length : 0;
  const first = isLong && focus > EXCERPT / 2 ? focus - 100 : 0;
  const last = isLong ? first + EXCERPT : Infinity;
  const element = make("p", { className: "text", dir: "auto" }, first > 0 && "… ");
  let at = 0;
  for (const { text, place, isAside } of parts) {
    const shown = text.slice(Math.max(0, first - at), Math.max(0, last - at));
    const piece = make("span", { className: isAside ? "aside" : "", title: hasPassages && place >= 0 ? shownName(place) : "" });
    for (const node of shown ? marked(shown, place) : []) piece.append(node);
    element.append(piece);
    at += text.length;
  }
  const showAll = () => {
    const whole = Object.assign(textElement(row, true), { tabIndex: -1 });
    element.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  if (isLong) element.append(last < at ? " … " : " ", make("button", { onclick: showAll }, "Show all"));
  return element;
}

function textItem(row) {
  const topicLink = (place) => make("a", { href: linkToChoice({ topic: data.topics[place].topic }), dir: "auto" }, shownName(place));
  const status = STATUSES[data.statuses[row]].replace("_", " ");
  const nearest = data.statuses[row] === UNCLEAR ? `, nearest to ${shownName(data.nearest[row])}` : "";
  const cells = otherColumns.filter(([, own]) => own[row]);
  const facts = make(
    "div", { className: "facts" },
    make("span", {}, `row ${data.rows[row]}`),
    data.main[row] < 0 && make("span", {}, status + nearest),
    ...topicsOf(row).map(topicLink),
    ...cells.map(([name, own]) => make("span", {}, make("bdi", {}, name), ": ", make("bdi", {}, own[row]))),
  );
  return make("li", {}, textElement(row), facts);
}

function showMore() {
  const shown = byId("texts").children.length;
  byId("texts").append(...selected.slice(shown, shown + PAGE).map(textItem));
  byId("more").hidden = shown + PAGE >= selected.length;
}

const narrowingKeys = ["q", "status", "area", ...data.filters.map(filterKey)];
const selects = new Map([["status", byId("status")], ["sort", byId("sort")]]);

function renderTexts() {
  selected = selectedRows();
  const inSample = texts.length < data.counts.rows ? " in the sample" : "";
  byId("count").textContent = plural(selected.length, "text") + inSample + (chosenArea() ? ", in an area of the map" : "");
  byId("clear").hidden = !narrowingKeys.some((key) => view.has(key));
  if (byId("search").value !== (view.get("q") ?? "")) byId("search").value = view.get("q") ?? "";
  for (const [key, select] of selects) select.value = view.get(key) ?? "";
  byId("texts").replaceChildren();
  showMore();
}

byId("status").append(new Option("any", ""), ...STATUSES.map((status) => new Option(status.replace("_", " "), status)));
for (const filter of data.filters) {
  const select = make("select", {}, new Option("any", ""), ...[...new Set(filter.levels)].map((level) => new Option(level, level)));
  selects.set(filterKey(filter), select);
  byId("filters").append(make("label", {}, make("bdi", {}, filter.name), select));
}
const orders = [["most typical first", ""], ["by row", "row"], ["shortest first", "length"], ["longest first", "-length"]];
for (const [name] of otherColumns) orders.push([`${name}, rising`, `by.${name}`], [`${name}, falling`, `-by.${name}`]);
byId("sort").append(...orders.map(([label, value]) => new Option(label, value)));
for (const [key, select] of selects) select.onchange = () => go(linkTo({ [key]: select.value }));
byId("search").oninput = () => go(linkTo({ q: byId("search").value }), view.has("q"));
byId("tools").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => go(linkTo(Object.fromEntries(narrowingKeys.map((key) => [key, ""]))));
byId("more").onclick = showMore;
byId("download").onclick = () => {
  const ours = ["row", "topic", "topic_name", "topic_status", "all_topics"];
  const header = [...ours, ...data.columns.map(([name]) => (ours.includes(name) ? `input_${name}` : name))];
  const line = (row) => {
    const topic = data.topics[data.main[row]] ?? { topic: "", name: "" };
    const all = topicsOf(row).map((place) => data.topics[place].topic).join(" ");
    return [data.rows[row], topic.topic, topic.name, STATUSES[data.statuses[row]], all, ...data.columns.map(([, cells]) => cells[row])];
  };
  download("selection.csv", [header].concat(selected.map(line)));
};
byId("link").onclick = async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    byId("link").textContent = "Copied";
  } catch {
    byId("link").textContent = "Copy the address bar";
  }
  setTimeout(() => (byId("link").textContent = "Copy a link to this view"), 2000);
};
