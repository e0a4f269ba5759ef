// Mounts the map, and turns clicks, drags and keys into moves of its camera and events for Python.
// Users' text is only ever set as text, or drawn on the canvas.

const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const MOST_LISTED = 60;
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

function itemAt({ seen, left, top, radius }, x, y) {
  let found, least = (radius + 7) ** 2;
  for (const item of seen) {
    const away = (left[item] - x) ** 2 + (top[item] - y) ** 2;
    if (away < least) [found, least] = [item, away];
  }
  return found;
}

function choose(map, item) {
  if (item === undefined || item === map.chosen[0]) return;
  map.chosen = [item];
  map.report("item", item);
  redraw(map);
}

function hover(map, item) {
  if (item === map.hovered) return;
  map.hovered = item;
  const tip = map.root.querySelector("aside");
  tip.hidden = item === undefined;
  map.canvas.style.cursor = tip.hidden || map.lassoing ? "" : "pointer";
  if (!tip.hidden) {
    const { names, legend, kinds, counts } = map.data;
    tip.children[0].textContent = names[item];
    const rows = `in ${counts[item].toLocaleString("en")} row${counts[item] === 1 ? "" : "s"}`;
    tip.children[1].textContent = [legend[kinds[item]]?.name, rows].filter(Boolean).join(" · ");
    tip.style.left = `${Math.max(Math.min(map.left[item] + 12, map.width - tip.offsetWidth - 4), 0)}px`;
    tip.style.top = `${map.top[item] + (map.top[item] > 90 ? -tip.offsetHeight - 10 : 14)}px`;
  }
  redraw(map);
}

function armLasso(map, armed) {
  map.lassoing = armed;
  map.root.querySelector("[name=lasso]").ariaPressed = armed;
}

function closeLasso(map) {
  const loop = new Path2D(`M${map.lasso.join("L")}Z`), pen = new OffscreenCanvas(1, 1).getContext("2d");
  const caught = map.seen.filter((item) => pen.isPointInPath(loop, map.left[item], map.top[item]));
  if (caught.length > 1) {
    map.inView = new Set(caught);
    map.report("lasso", caught);
    armLasso(map, false);
  }
  map.lasso = undefined;
  redraw(map);
}

function listenToCanvas(map) {
  const { canvas } = map;
  const fingers = new Map();
  let travelled = 0;
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY, shiftKey, button }) => {
    if (button) return;
    canvas.setPointerCapture(pointerId);
    fingers.set(pointerId, [offsetX, offsetY]);
    travelled = fingers.size > 1 ? Infinity : 0;
    if (shiftKey || map.lassoing) map.lasso = [[offsetX, offsetY]];
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = fingers.get(pointerId);
    if (!last) return hover(map, itemAt(map, x, y));
    const other = [...fingers.values()].find((finger) => finger !== last);
    fingers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    hover(map, undefined);
    map.lasso?.push([x, y]);
    if (map.lasso) return redraw(map);
    if (!other) return moveTo(map, panned(map, x - last[0], y - last[1]));
    const apart = ([left, top]) => Math.hypot(left - other[0], top - other[1]) || 1;
    moveTo(map, zoomed(map, apart([x, y]) / apart(last), ...other));
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId, offsetX, offsetY }) => {
    if (!fingers.delete(pointerId)) return;
    if (map.lasso) closeLasso(map);
    else if (travelled < 5) choose(map, itemAt(map, offsetX, offsetY));
  };
  canvas.onpointerleave = () => hover(map, undefined);
  canvas.ondblclick = ({ offsetX, offsetY }) => flyTo(map, zoomed(map, 2.5, offsetX, offsetY));
  canvas.onwheel = (event) => {
    event.preventDefault();
    hover(map, undefined);
    // A pinch on a touchpad comes as small steps with the control key.
    const steps = event.deltaY * (event.deltaMode ? 20 : 1) * (event.ctrlKey ? 4 : 1);
    moveTo(map, zoomed(map, Math.exp(-steps / 400), event.offsetX, event.offsetY));
  };
  canvas.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    moveTo(map, panned(map, ...ARROWS[event.key]));
  };
  const actions = {
    in: () => flyTo(map, zoomed(map, 2)),
    out: () => flyTo(map, zoomed(map, 0.5)),
    whole: () => flyTo(map, map.whole),
    lasso: () => armLasso(map, !map.lassoing),
    save: () => create("a", { href: canvas.toDataURL(), download: "map.png" }).click(),
  };
  for (const button of map.root.querySelectorAll("nav button")) button.onclick = actions[button.name];
}

// Colours repeat, so it lists what is in sight. Pointing at an entry lights its items, and a click flies to them.
function showLegend(map) {
  const { legend, kinds } = map.data;
  const sizes = new Int32Array(legend.length);
  for (const item of map.seen) sizes[kinds[item]]++;
  const shown = [...sizes.keys()].filter((kind) => sizes[kind] > 1).sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_LISTED);
  if (map.listed === `${shown}`) return;
  const light = (kind) => () => ((map.kind = kind), redraw(map));
  const entries = shown.map((kind) => {
    const { name, colour } = legend[kind];
    const entry = create("button", { textContent: name, title: name, onpointerenter: light(kind), onpointerleave: light() });
    entry.onclick = () => flyTo(map, framing(map, [...kinds.keys()].filter((item) => kinds[item] === kind), map.height / map.whole.scale / 20));
    entry.style.setProperty("--own", colour);
    return entry;
  });
  map.listed = `${shown}`;
  map.root.querySelector("footer").replaceChildren(...entries);
  if (map.kind !== undefined) light()();
}

function fit(map) {
  const { clientWidth: width, clientHeight: height } = map.canvas;
  if (!width || !map.data) return;
  const atWhole = !map.camera || map.camera.scale === map.whole.scale;
  Object.assign(map, { width, height, ratio: Math.min(devicePixelRatio, 2) });
  Object.assign(map.canvas, { width: width * map.ratio, height: height * map.ratio });
  map.whole = wholeMap(map);
  if (atWhole) map.camera = map.whole;
  const { color, fontFamily } = getComputedStyle(map.root);
  Object.assign(map, { ink: color, font: fontFamily, paper: getComputedStyle(map.canvas).backgroundColor });
  paint(map);
}

function load(map, data) {
  if (data.layout !== map.data?.layout) Object.assign(map, { camera: undefined, searched: undefined, chosen: [] });
  const most = Math.log(data.counts[0] + 1);
  const rgb = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  Object.assign(map, {
    data,
    listed: undefined,
    left: new Float32Array(data.x.length),
    top: new Float32Array(data.x.length),
    bulk: Float32Array.from(data.counts, (count) => 0.55 + (0.7 * Math.log(count)) / most),
    inks: [data.grey, ...data.legend.map(({ colour }) => colour)].map(rgb),
  });
}

// The chosen item and the view come apart from the map, so that a click need not send every item again.
function mark(map) {
  const marks = window.icdMapMarks;
  if (marks?.layout !== map.data.layout || !map.camera || JSON.stringify(marks) === map.marked) return;
  map.marked = JSON.stringify(marks);
  const [item] = marks.chosen, arrived = map.chosen.length && item !== map.chosen[0];
  Object.assign(map, { chosen: marks.chosen, inView: marks.view && new Set(marks.view) });
  if (arrived && (map.data.x.length > MOST_NAMES || !map.seen.includes(item))) flyTo(map, closeUp(map, item));
  redraw(map);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".icd-map");
  if (!root.map) {
    const map = (root.map = { root, canvas: root.querySelector("canvas"), chosen: [], seen: [] });
    map.atRest = () => showLegend(map);
    listenToCanvas(map);
    listenToSearch(map);
    new ResizeObserver(() => fit(map)).observe(map.canvas);
  }
  const { map } = root;
  map.report = setTriggerValue;
  const version = new TextDecoder().decode(data.subarray(0, 64)); // It starts with a digest of the rest.
  if (version !== map.version) load(map, JSON.parse(new TextDecoder().decode(data.subarray(64))));
  map.version = version;
  fit(map);
  window.icdMapMarked = () => root.isConnected && mark(map);
  mark(map);
}
