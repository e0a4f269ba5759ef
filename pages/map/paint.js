// Paints the map on a plain 2D canvas: dots, then the lines to an item's neighbours, then the names that fit.
// Items come most frequent first. `map` is the state that map.js keeps.

const DISCS_UP_TO = 2500; // More dots than this are written straight into the pixels, which is far quicker.
const NAMES_UP_TO = 700; // With more items in sight, only regions are named.
const MOST_NAMES = 110;
const DIMMED = 0.14; // The opacity of items outside the view.
const RARE = 0.4; // And of those too rare to have shaped the map.

const toScreen = ({ camera, width, height }, x, y) => [
  (x - camera.x) * camera.scale + width / 2,
  (y - camera.y) * camera.scale + height / 2,
];

function itemsInSight({ camera, width, height, data: { x, y }, left, top }) {
  const seen = [];
  for (let item = 0; item < x.length; item++) {
    const across = (left[item] = (x[item] - camera.x) * camera.scale + width / 2);
    const down = (top[item] = (y[item] - camera.y) * camera.scale + height / 2);
    if (across > -6 && across < width + 6 && down > -6 && down < height + 6) seen.push(item);
  }
  return seen;
}

const colourOf = ({ data }, item) => data.legend[data.kinds[item]]?.colour ?? data.grey;
const radiusOf = (map, item) => map.radius * map.bulk[item];

function paintDiscs(map, pen, items, opacity) {
  for (const item of items.toReversed()) {
    pen.globalAlpha = opacity(item);
    pen.fillStyle = colourOf(map, item);
    pen.beginPath();
    pen.arc(map.left[item], map.top[item], radiusOf(map, item), 0, 7);
    pen.fill();
  }
  pen.globalAlpha = 1;
}

function paintPixels(map, pen, opacity) {
  const { width, height } = pen.canvas;
  if (map.image?.width !== width || map.image.height !== height) map.image = new ImageData(width, height);
  const bytes = map.image.data;
  bytes.set(pen.getImageData(0, 0, 1, 1).data);
  const cells = new Uint32Array(bytes.buffer);
  cells.fill(cells[0]);
  for (let index = map.seen.length; index--; ) {
    const item = map.seen[index];
    const [red, green, blue] = map.inks[map.data.kinds[item] + 1];
    const x = map.left[item] * map.ratio, y = map.top[item] * map.ratio;
    const reach = radiusOf(map, item) * map.ratio + 0.5, strength = opacity(item);
    for (let row = Math.max(Math.ceil(y - reach), 0); row < y + reach && row < height; row++) {
      for (let column = Math.max(Math.ceil(x - reach), 0); column < x + reach && column < width; column++) {
        const cover = Math.min(reach - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1) * strength;
        if (cover <= 0) continue;
        const at = 4 * (row * width + column);
        bytes[at] += (red - bytes[at]) * cover;
        bytes[at + 1] += (green - bytes[at + 1]) * cover;
        bytes[at + 2] += (blue - bytes[at + 2]) * cover;
      }
    }
  }
  pen.putImageData(map.image, 0, 0);
}

function paintChosen(map, pen) {
  const [item, ...neighbours] = map.chosen;
  pen.strokeStyle = map.ink;
  for (const other of neighbours) {
    Object.assign(pen, { globalAlpha: 0.45, lineWidth: 1 });
    pen.stroke(new Path2D(`M${map.left[item]} ${map.top[item]}L${map.left[other]} ${map.top[other]}`));
  }
  paintDiscs(map, pen, map.chosen, () => 1);
  const inDetail = map.seen.length <= NAMES_UP_TO; // From afar, so many rings would be one blot.
  for (const ringed of [...(inDetail ? map.chosen : [item]), map.hovered].filter((one) => one !== undefined)) {
    pen.lineWidth = ringed === item ? 2.5 : 1.2;
    pen.beginPath();
    pen.arc(map.left[ringed], map.top[ringed], radiusOf(map, ringed) + (ringed === item ? 3 : 1), 0, 7);
    pen.stroke();
  }
}

// Cut in the middle, since names often differ only at the end.
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 13)}…${text.slice(-12)}` : text);

function paintNames(map, pen, isLit) {
  const corner = map.canvas.getBoundingClientRect();
  const controls = [...map.root.querySelectorAll(".icd-map-stage > :is(search, nav)")].map((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return { x: x - corner.x, y: y - corner.y, width, height };
  });
  const written = [];
  const dots = (map.seen.length < 200 ? map.seen : map.chosen).map((item) => {
    const radius = radiusOf(map, item) - 0.5;
    return { x: map.left[item] - radius, y: map.top[item] - radius, width: 2 * radius, height: 2 * radius };
  });
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const inside = (box) => box.x > 2 && box.y > 2 && box.x + box.width < map.width - 2 && box.y + box.height < map.height - 2;
  const free = (box) => inside(box) && [written, controls, dots].every((boxes) => !boxes.some((other) => overlap(box, other)));
  Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: map.paper });

  // `places` gives the corners to try, for a box of that width and height.
  function write(text, size, weight, colour, places, margin = 0) {
    pen.font = `${weight} ${size}px ${map.font}`;
    const width = pen.measureText(text).width + 4 + 2 * margin, height = size + 3 + margin;
    const box = places(width, height).map(([x, y]) => ({ x, y, width, height, text })).find(free);
    if (!box) return;
    written.push(box);
    pen.fillStyle = colour;
    pen.strokeText(text, box.x + 2 + margin, box.y + height / 2);
    pen.fillText(text, box.x + 2 + margin, box.y + height / 2);
  }

  function nameItem(item, weight) {
    const x = map.left[item], y = map.top[item], gap = radiusOf(map, item) + (weight > 400 ? 3 : 1);
    write(shortened(map.data.names[item], 38), 12, weight, map.ink, (width, height) => [
      [x + gap, y - height / 2], [x - gap - width, y - height / 2], [x - width / 2, y - gap - height], [x - width / 2, y + gap],
      [x + gap / 2, y - gap - height], [x - gap / 2 - width, y + gap], [x + gap / 2, y + gap], [x - gap / 2 - width, y - gap - height],
    ]);
  }

  const close = map.seen.length <= NAMES_UP_TO;
  map.chosen.slice(0, close ? undefined : 1).forEach((item) => nameItem(item, 600));
  for (const region of map.data.regions) {
    const [x, y] = toScreen(map, region.x, region.y);
    const radius = region.radius * map.camera.scale, text = shortened(region.name, 40);
    if (radius > 0.33 * map.height || (radius < 12 && !close) || x < 0 || y < 0 || x > map.width || y > map.height) continue;
    if (written.some((box) => box.text === text && Math.hypot(box.x - x, box.y - y) < 350)) continue;
    // Up close a region's name stands above or below its items, whose own names need the room.
    const shifts = close ? [-1, 1, -1.3, 1.3, -0.6, 0.6, -0.3, 0.3, 0].map((part) => part * (0.75 * radius + 30)) : [0];
    const size = close || radius > 45 ? 15 : radius > 20 ? 13 : 12;
    const places = (width, height) =>
      shifts.map((shift) => [Math.min(Math.max(x - width / 2, 3), map.width - width - 3), y + shift - height / 2]);
    write(text, size, 650, close ? region.colour : map.ink, places, close ? 2 : 7);
  }
  for (const item of close ? map.seen : []) {
    if (written.length < MOST_NAMES && isLit(item) && !map.chosen.includes(item)) nameItem(item, 400);
  }
  map.written = written;
}

function paint(map) {
  const pen = map.canvas.getContext("2d", { willReadFrequently: true });
  pen.setTransform(map.ratio, 0, 0, map.ratio, 0, 0);
  pen.fillStyle = map.paper;
  pen.fillRect(0, 0, map.width + 1, map.height + 1);
  map.seen = itemsInSight(map);
  map.radius = Math.min(Math.max(0.17 * Math.sqrt((map.width * map.height) / (map.seen.length + 1)), 0.6), 5.5);
  const isLit = (item) => (map.kind === undefined ? (map.inView?.has(item) ?? true) : map.data.kinds[item] === map.kind);
  const opacity = (item) => (isLit(item) ? 0.82 : DIMMED) * (item < map.data.shaping ? 1 : RARE);
  if (map.seen.length > DISCS_UP_TO) paintPixels(map, pen, opacity);
  else paintDiscs(map, pen, map.seen, opacity);
  paintChosen(map, pen);
  paintNames(map, pen, isLit);
  clearTimeout(map.resting);
  map.resting = setTimeout(map.atRest, 120);
  if (map.lasso) {
    Object.assign(pen, { strokeStyle: map.ink, fillStyle: "rgba(138,145,156,0.18)", lineWidth: 1.5 });
    const loop = new Path2D(`M${map.lasso.join("L")}Z`);
    pen.fill(loop);
    pen.stroke(loop);
  }
}
