// Where the map is seen from, and the ways to move it.

const FLIGHT_MS = 450;

function redraw(map) {
  map.frame ??= requestAnimationFrame(() => {
    map.frame = undefined;
    if (map.camera) paint(map);
  });
}

// The camera that shows these items, with room around them for names.
function framing({ data, width, height }, items, least = 0) {
  const [[left, right], [top, bottom]] = [data.x, data.y].map((values) =>
    items.reduce(([low, high], item) => [Math.min(low, values[item]), Math.max(high, values[item])], [Infinity, -Infinity]),
  );
  const margin = items.length > NAMES_UP_TO ? 50 : 130;
  const scale = Math.min((width - margin) / Math.max(right - left, least, 1), (height - margin) / Math.max(bottom - top, least, 1));
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}

const wholeMap = (map) => framing(map, [...map.data.x.keys()]);

// Centred on an item, near enough to read the names around it.
function closeUp(map, item) {
  const { x, y } = map.data;
  const away = Float32Array.from(x, (_, other) => Math.hypot(x[other] - x[item], y[other] - y[item])).sort();
  const scale = (0.42 * map.height) / Math.max(away[Math.min(20, away.length >> 1)], 1);
  return { x: x[item], y: y[item], scale: Math.max(scale, map.whole.scale) };
}

function flyTo(map, target) {
  const from = map.camera, start = performance.now();
  const flight = (map.flight = {});
  const step = () => {
    if (map.flight !== flight) return;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const time = still ? 1 : Math.min((performance.now() - start) / FLIGHT_MS, 1);
    const done = time * time * (3 - 2 * time);
    const scale = from.scale * (target.scale / from.scale) ** done;
    // Moving in step with the zoom keeps the target from leaving the screen on the way.
    const moved = target.scale > from.scale ? 1 - ((1 - done) * from.scale) / scale : (done * target.scale) / scale;
    map.camera = { x: from.x + (target.x - from.x) * moved, y: from.y + (target.y - from.y) * moved, scale };
    paint(map);
    if (time < 1) requestAnimationFrame(step);
    else map.flight = undefined;
  };
  step();
}

// The point at `left, top` stays where it is.
function zoomed({ camera, whole, width, height }, factor, left = width / 2, top = height / 2) {
  const scale = Math.min(Math.max(camera.scale * factor, whole.scale / 2), whole.scale * 2000);
  const shift = 1 / camera.scale - 1 / scale;
  return { x: camera.x + (left - width / 2) * shift, y: camera.y + (top - height / 2) * shift, scale };
}

const panned = ({ camera: { x, y, scale } }, across, down) => ({ x: x - across / scale, y: y - down / scale, scale });

function moveTo(map, camera) {
  Object.assign(map, { camera, flight: undefined });
  redraw(map);
}
