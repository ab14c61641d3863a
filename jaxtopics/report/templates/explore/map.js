// The map. d3-zoom follows the wheel, the mouse and fingers; dots are written straight into the canvas's pixels.
const GREY = "#8b93a1";
const MARGIN = 0.02; // of the frame, on each side
const TOPIC_LABEL_ZOOM = 1.8; // from which topics are labelled in place of their groups
const [LABEL_WIDTH, LETTER_WIDTH] = [96, 6.5]; // in pixels. A longer label takes two lines
const canvas = byId("map");
let transform = d3.zoomIdentity;

const pixelsPerStep = () => (canvas.clientWidth * (1 - 2 * MARGIN)) / data.map.side;
const toScreen = (x, y) => transform.apply([x, y].map((at) => MARGIN * canvas.clientWidth + at * pixelsPerStep()));
const toMap = (point) => transform.invert(point).map((at) => Math.round((at - MARGIN * canvas.clientWidth) / pixelsPerStep()));

/** A colour as the canvas's bytes hold it. */
function asPixel(colour, opacity) {
  const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255 * opacity).buffer)[0];
}

function drawDots() {
  const ratio = window.devicePixelRatio;
  const side = (canvas.width = canvas.height = Math.max(1, Math.round(canvas.clientWidth * ratio)));
  const image = new ImageData(side, side);
  const pixels = new Uint32Array(image.data.buffer);
  const radius = ratio * Math.min(4, Math.max(0.5, (0.22 * transform.k * canvas.clientWidth) / Math.sqrt(texts.length)));
  const reach = Math.floor(radius);
  const stamp = [];
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) if (Math.hypot(down, across) <= radius + 0.2) stamp.push(down * side + across);
  }
  const [left, top] = toScreen(0, 0).map((at) => at * ratio);
  const scale = pixelsPerStep() * transform.k * ratio;
  for (const [rows, opacity] of [[texts.keys(), 0.16], [selected, 1]]) {
    const [grey, ...palette] = [GREY, ...colours].map((colour) => asPixel(colour, opacity));
    for (const row of rows) {
      const x = Math.round(left + data.map.x[row] * scale);
      const y = Math.round(top + data.map.y[row] * scale);
      if (data.map.x[row] < 0 || Math.min(x, y) < reach || Math.max(x, y) >= side - reach) continue;
      const pixel = data.main[row] < 0 ? grey : palette[data.main[row]];
      for (const offset of stamp) pixels[y * side + x + offset] = pixel;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** Label the largest first, and leave out any that would cover another. */
function drawLabels() {
  const ofTopic = (place) => ({ name: shownName(place), choice: { topic: data.topics[place].topic }, places: [place] });
  const ofGroup = (group) => ({ name: group.name, choice: { group: group.group }, places: group.places });
  const isNear = !data.groups.length || transform.k >= TOPIC_LABEL_ZOOM;
  const wanted = [...(chosenPlaces() ?? []).map(ofTopic), ...(isNear ? bySize.map(ofTopic) : data.groups.map(ofGroup))];
  const side = canvas.clientWidth;
  const placed = [];
  for (const { name, choice, places } of wanted) {
    const islands = places.map((place) => data.map.islands[place]);
    const area = islands.reduce((sum, [, , radius]) => sum + radius ** 2, 0);
    const middle = (axis) => islands.reduce((sum, island) => sum + island[axis] * island[2] ** 2, 0) / area;
    const [centre, y] = toScreen(middle(0), middle(1));
    if (!(centre > 0 && centre < side && y > 14 && y < side - 14)) continue;
    const width = 6 + LETTER_WIDTH * name.length;
    const [half, halfHeight] = [Math.min(LABEL_WIDTH, width) / 2, width > LABEL_WIDTH ? 14 : 7];
    const x = Math.min(Math.max(centre, half), side - half);
    const covers = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < other.halfHeight + halfHeight;
    if (placed.some(covers)) continue;
    const link = make("a", { href: linkToChoice(choice), dir: "auto", title: name, tabIndex: -1 }, name);
    Object.assign(link.style, { left: `${x}px`, top: `${y}px` });
    placed.push({ x, y, half, halfHeight, link });
  }
  byId("labels").replaceChildren(...placed.map(({ link }) => link));
}

function drawBox(area) {
  byId("box").hidden = !area;
  if (!area) return;
  const [[left, top], [right, bottom]] = [toScreen(area[0], area[1]), toScreen(area[2], area[3])];
  Object.assign(byId("box").style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
}

function renderMap() {
  drawDots();
  drawLabels();
  drawBox(chosenArea());
}

/** The listed row whose dot is under the pointer, if there is one. */
function rowAt(event) {
  const [x, y] = toMap(d3.pointer(event, canvas));
  let [nearest, least] = [undefined, 8 / pixelsPerStep() / transform.k];
  for (const row of selected) {
    const distance = Math.hypot(data.map.x[row] - x, data.map.y[row] - y);
    if (distance < least && data.map.x[row] >= 0) [nearest, least] = [row, distance];
  }
  return nearest;
}

const isSelecting = (event) => event.shiftKey || canvas.classList.contains("selecting");
const zoom = d3.zoom().scaleExtent([1, 200]).filter((event) => event.type === "wheel" || !(event.button || isSelecting(event)));
zoom.on("zoom", (event) => {
  transform = event.transform;
  renderMap();
});
const frame = d3.select(byId("frame")).call(zoom);

let corner;
function areaTo(event) {
  const [x, y] = toMap(d3.pointer(event, canvas));
  return [Math.min(x, corner[0]), Math.min(y, corner[1]), Math.max(x, corner[0]), Math.max(y, corner[1])];
}
function setSelecting(isOn) {
  canvas.classList.toggle("selecting", isOn);
  byId("select").setAttribute("aria-pressed", isOn);
}
canvas.onpointerdown = (event) => {
  if (!isSelecting(event)) return;
  corner = toMap(d3.pointer(event, canvas));
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  const row = corner ? undefined : rowAt(event);
  byId("tip").hidden = row === undefined;
  byId("tip").textContent = texts[row]?.slice(0, 200) ?? "";
  if (corner) drawBox(areaTo(event));
};
canvas.onpointerleave = () => (byId("tip").hidden = true);
canvas.onclick = (event) => {
  const row = corner ? undefined : rowAt(event);
  if (row !== undefined) go(linkTo({ area: [data.map.x[row], data.map.y[row], data.map.x[row], data.map.y[row]].join() }));
  corner = undefined;
};
canvas.onpointerup = (event) => {
  if (!corner) return;
  go(linkTo({ area: areaTo(event).join() }));
  setSelecting(false);
  setTimeout(() => (corner = undefined)); // after the click that follows a short drag
};
canvas.onkeydown = (event) => {
  const [side, step] = [canvas.clientWidth, canvas.clientWidth / 8 / transform.k];
  const moves = { ArrowLeft: [step, 0], ArrowRight: [-step, 0], ArrowUp: [0, step], ArrowDown: [0, -step] };
  const factors = { "+": 2, "=": 2, "-": 0.5 };
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in moves) zoom.translateBy(frame, ...moves[event.key]);
  else if (event.key in factors) zoom.scaleBy(frame, factors[event.key]);
  else if (event.key === "Enter") go(linkTo({ area: [...toMap([0, 0]), ...toMap([side, side])].join() }));
  else return;
  event.preventDefault();
};
byId("zoom-in").onclick = () => zoom.scaleBy(frame, 2);
byId("zoom-out").onclick = () => zoom.scaleBy(frame, 0.5);
byId("zoom-all").onclick = () => zoom.transform(frame, d3.zoomIdentity);
byId("select").onclick = () => setSelecting(!canvas.classList.contains("selecting"));
