// What the page holds, and small helpers. A text is known by its place among the held rows, and a topic by its place too.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("content").textContent);
byId("content").remove();
const texts = new Map(data.columns).get(data.textColumn);
const otherColumns = data.columns.filter(([name]) => name !== data.textColumn);
const hasPassages = "starts" in data.entries;
const STATUSES = ["assigned", "unclear", "no_content", "blank"];
const UNCLEAR = 1;
const COLOURS = "#4e79c7 #e8842c #3fa45b #d9534f #9469c9 #1fa8b8 #d668b0 #a8a020 #9c6b4e #6cb0f0 #7cc47a #f0a3a0".split(" ");

const placeOf = new Map(data.topics.map((topic, place) => [topic.topic, place]));
const bySize = data.topics.map((_, place) => place).sort((a, b) => data.topics[b].documents - data.topics[a].documents);
const colours = [];
bySize.forEach((place, rank) => (colours[place] = COLOURS[rank % COLOURS.length]));
data.groups.forEach((group, rank) => {
  group.colour = COLOURS[rank % COLOURS.length];
  group.places = group.topics.map((number) => placeOf.get(number));
  for (const place of group.places) colours[place] = group.colour;
});

// An entry is a row's topic, or a passage's. They come by topic, the most typical first; `ranks` runs from 0 to 1 in each.
const entriesOfTopic = data.topics.map(() => []);
const entriesOfRow = new Map();
data.entries.topics.forEach((place, entry) => {
  entriesOfTopic[place].push(entry);
  const row = data.entries.rows[entry];
  if (hasPassages) entriesOfRow.set(row, [...(entriesOfRow.get(row) ?? []), entry]);
});
const ranks = new Float64Array(data.entries.rows.length);
for (const entries of entriesOfTopic) entries.forEach((entry, rank) => (ranks[entry] = (rank + 0.5) / entries.length));

/** The places of a row's topics, the main one first. */
function topicsOf(row) {
  const others = (entriesOfRow.get(row) ?? []).map((entry) => data.entries.topics[entry]);
  return data.main[row] < 0 ? [] : [...new Set([data.main[row], ...others])];
}

/** Make an element. A child that is a string is only ever text. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

const count = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
const collator = new Intl.Collator(undefined, { numeric: true });

/** Save a table as CSV. As in our own files, a text that could start a formula gets an apostrophe before it. */
function download(name, rows) {
  const guarded = (cell) => (/^(\s*[=+\-@]|[\t\r])/.test(cell) && !/^[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?$/.test(cell) ? `'${cell}` : cell);
  const lines = rows.map((cells) => cells.map((cell) => `"${guarded(String(cell)).replaceAll('"', '""')}"`).join(",") + "\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff"].concat(lines), { type: "text/csv" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
