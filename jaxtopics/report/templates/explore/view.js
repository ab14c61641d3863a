// The view is all in the address, after the #, so that it has a link and the Back button works.
let view = new URLSearchParams(location.hash.slice(1));

/** The address of this view with some changes. A blank value takes its key out. */
function linkTo(changes) {
  const changed = new URLSearchParams(view);
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") changed.delete(key);
    else changed.set(key, value);
  }
  return `#${changed}`;
}

const linkToChoice = (changes) => linkTo({ topic: "", group: "", status: "", area: "", ...changes });
const filterKey = (filter) => `by.${filter.name}`;
const chosenTopic = () => (view.has("topic") ? placeOf.get(Number(view.get("topic"))) : undefined);
const chosenGroup = () => data.groups.find((group) => String(group.group) === view.get("group"));
const chosenPlaces = () => (chosenTopic() === undefined ? chosenGroup()?.places : [chosenTopic()]);
const chosenArea = () => view.get("area")?.split(",").map(Number);

const withoutAccents = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
const accented = new Map();
for (const [first, last] of [[0xc0, 0x24f], [0x386, 0x45f], [0x1e00, 0x1eff]]) {
  for (let code = first; code <= last; code++) {
    const letter = String.fromCharCode(code);
    const plain = withoutAccents(letter);
    if (plain !== letter.toLowerCase()) accented.set(plain, (accented.get(plain) ?? "") + letter);
  }
}

/** A pattern for some words, with or without their accents, and however they are spaced. */
function patternOf(words) {
  const escaped = (sign) => (sign === " " ? "\\s+" : /['’]/.test(sign) ? "['’]" : sign.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
  const signs = [...withoutAccents(words).replace(/\s+/g, " ")];
  return signs.map((sign) => (accented.has(sign) ? `[${sign}${accented.get(sign)}][\u0300-\u036f]?` : escaped(sign))).join("");
}

/** One pattern for each word of the search, or each phrase in quotes. */
function soughtPatterns() {
  const parts = [...(view.get("q") ?? "").matchAll(/["“]([^"”]*)["”]?|\S+/g)].map((part) => (part[1] ?? part[0]).trim());
  return parts.map(patternOf).filter(Boolean);
}

let typicalFirst = {};
/** The rows of the chosen topics, or all rows, the most typical first. Several topics take turns, by their sizes. */
function rowsOfChoice() {
  const places = chosenPlaces();
  if (typicalFirst.key !== String(places)) {
    const entries = (places ?? bySize).flatMap((place) => entriesOfTopic[place]).sort((a, b) => ranks[a] - ranks[b]);
    const rows = new Set(entries.map((entry) => data.entries.rows[entry]));
    if (!places) texts.forEach((_, row) => rows.add(row));
    typicalFirst = { key: String(places), rows: [...rows] };
  }
  return typicalFirst.rows;
}

/** Compare two rows as the view's order says; or undefined for the most typical first. */
function comparison() {
  const [, minus, key] = (view.get("sort") ?? "").match(/^(-?)(.*)$/s);
  const sign = minus ? -1 : 1;
  if (key === "row") return (a, b) => a - b;
  if (key === "length") return (a, b) => sign * (texts[a].length - texts[b].length);
  const cells = otherColumns.find(([name]) => `by.${name}` === key)?.[1];
  if (!cells) return undefined;
  // A column's levels are in order already, which dates as they were spelt are not.
  const levels = data.filters.find((filter) => filterKey(filter) === key)?.codes;
  const inCell = (a, b) => cells[a] - cells[b] || collator.compare(cells[a], cells[b]);
  return (a, b) => sign * ((levels && levels[a] - levels[b]) || inCell(a, b));
}

/** The rows that the view lists, in order. */
function selectedRows() {
  const tests = [];
  if (view.has("status")) tests.push((row) => STATUSES[data.statuses[row]] === view.get("status"));
  for (const filter of data.filters.filter((filter) => view.has(filterKey(filter)))) {
    const isWanted = filter.levels.map((level) => level === view.get(filterKey(filter)));
    tests.push((row) => isWanted[filter.codes[row]]);
  }
  if (chosenArea()) {
    const [left, top, right, bottom] = chosenArea();
    const { x, y } = data.map;
    tests.push((row) => x[row] >= Math.max(0, left) && x[row] <= right && y[row] >= top && y[row] <= bottom);
  }
  for (const pattern of soughtPatterns().map((source) => new RegExp(source, "i"))) tests.push((row) => pattern.test(texts[row]));
  const rows = rowsOfChoice().filter((row) => tests.every((test) => test(row)));
  return comparison() ? rows.sort(comparison()) : rows;
}
