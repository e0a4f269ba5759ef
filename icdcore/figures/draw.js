// Draws a figure in the page's own font and colours. The dashboard and the report both use it.

const PIXELS_A_NAME = 10.5;
const DOUBLE_CLICK = 500; // The milliseconds that desktops allow, where Plotly would allow 300.
const CORNERS = { width: 20, height: 20, path: "M1 1h7v2H3v5H1zM19 1v7h-2V3h-5V1zM1 19v-7h2v5h5v2zM19 19h-7v-2h5v-5h2z" };

function backgroundOf(element) {
  for (let at = element; at; at = at.parentElement) {
    const colour = getComputedStyle(at).backgroundColor;
    if (colour !== "rgba(0, 0, 0, 0)") return colour;
  }
  return "#fff";
}

const span = ({ range: [from, to] }) => Math.abs(to - from);

// How far an axis's names in view would reach, or 0 if `length` pixels could never hold them all.
function namesReach(axis, length, family) {
  if (span(axis) * PIXELS_A_NAME > length) return 0;
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `${axis.tickfont.size}px ${family}`;
  const first = Math.ceil(Math.min(...axis.range));
  const names = Array.from({ length: Math.ceil(span(axis)) }, (_, step) => axis.labelalias[first + step] ?? "");
  return Math.max(0, ...names.map((name) => ruler.measureText(name.replace(/&#?\w+;/g, "&")).width));
}

// In a matrix, each axis's names take their room from the other axis.
function matrixRoom({ xaxis, yaxis, margin }, width, height, family) {
  const share = ({ domain: [from, to] }) => to - from;
  return {
    xaxis: share(xaxis) * (width - margin.l - margin.r - namesReach(yaxis, height, family)),
    yaxis: share(yaxis) * (height - margin.t - margin.b - namesReach(xaxis, width, family)),
  };
}

// Names show only once there is room for all of those in view. A few of them would mislead.
function nameTicks(layout, width, height, family) {
  const settings = {};
  const named = layout.meta?.named ?? [];
  const room = named.length > 1 ? matrixRoom(layout, width, height, family) : { yaxis: height - 60 };
  for (const name of named) {
    const fits = room[name] / span(layout[name]) >= PIXELS_A_NAME;
    settings[name] = { showticklabels: fits, tickmode: "linear", tick0: 0, dtick: fits ? 1 : 1e6 };
  }
  return settings;
}

// Plotly's pictures ignore an axis's names on hover. Rows of references cost little here, and much to send.
function withNames(trace, layout) {
  if (trace.type !== "image" || !trace.customdata) return trace;
  const { customdata, x0 = 0, y0 = 0, dx = 1, dy = 1 } = trace;
  const [rows, columns] = customdata.shape?.split(",").map(Number) ?? [1, customdata[0].length];
  const names = layout.xaxis.labelalias;
  const across = Array.from({ length: columns }, (_, column) => names[x0 + column * dx]);
  return {
    ...trace,
    text: Array(rows).fill(across),
    hovertext: Array.from({ length: rows }, (_, row) => Array(columns).fill(names[y0 + row * dy])),
    hovertemplate: trace.hovertemplate.replace("%{x}", "%{text}").replace("%{y}", "%{hovertext}"),
  };
}

function saveButton(format, icon) {
  const click = (plot) => Plotly.downloadImage(plot, { format, scale: format === "png" ? 2 : 1, filename: plot.dataset.name });
  return { name: format, title: `Download as ${format.toUpperCase()}`, icon, click };
}

function toggleFullScreen(plot) {
  if (document.fullscreenElement) document.exitFullscreen();
  else plot.requestFullscreen();
}

function heightOf(plot, layout) {
  const fitted = layout.meta?.aspect ? Math.min(plot.clientWidth * layout.meta.aspect, 0.8 * innerHeight) : layout.height;
  return Math.round(document.fullscreenElement === plot ? innerHeight : Math.max(fitted, 160));
}

function paint(plot) {
  const { data, layout } = plot.figure;
  const style = getComputedStyle(plot);
  const width = plot.clientWidth;
  if (!width) return Promise.resolve();
  const height = heightOf(plot, layout);
  const background = backgroundOf(plot.parentElement);
  const themed = {
    ...layout,
    width,
    height,
    paper_bgcolor: background,
    font: { family: style.fontFamily, color: style.color, size: 13 },
    modebar: { bgcolor: background, color: "#8a919c", activecolor: style.color },
  };
  for (const [name, ticks] of Object.entries(nameTicks(layout, width, height, style.fontFamily))) {
    themed[name] = { ...layout[name], ...ticks, range: [...layout[name].range] };
  }
  const buttons = [
    saveButton("png", Plotly.Icons.camera),
    saveButton("svg", Plotly.Icons.disk),
    { name: "full", title: "Full screen", icon: CORNERS, click: toggleFullScreen },
  ];
  const doubleClick = layout.meta?.named ? false : "autosize";
  plot.paintedWidth = width;
  plot.style.height = `${height}px`;
  const halo = ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"].map((offset) => `${offset} 1px ${background}`).join();
  const lettering = (font) => ({ color: style.color, ...font, shadow: font.shadow && halo });
  const traces = data.map((trace) => (trace.textfont ? { ...trace, textfont: lettering(trace.textfont) } : withNames(trace, layout)));
  return Plotly.react(plot, traces, themed, { displaylogo: false, modeBarButtons: [buttons], doubleClick, doubleClickDelay: DOUBLE_CLICK, showTips: false });
}

function zoomTo(plot, ranges) {
  const { layout } = plot.figure;
  layout.meta.named.forEach((name, index) => (layout[name].range = ranges[index]));
  paint(plot);
  plot.events.zoom?.(ranges.flatMap((range) => range.toSorted((a, b) => a - b)));
}

function listen(plot) {
  plot.on("plotly_relayout", (change) => {
    const named = plot.figure.layout.meta?.named;
    if (named && Object.keys(change).some((key) => key.includes("range"))) {
      zoomTo(plot, named.map((name) => [...plot.layout[name].range]));
    }
  });
  plot.on("plotly_doubleclick", () => {
    const { named, items } = plot.figure.layout.meta ?? {};
    if (named) zoomTo(plot, named.map((name) => (name === "xaxis" ? [-0.5, items - 0.5] : [items - 0.5, -0.5])));
  });
  // On a chart that zooms, a click waits, in case it is the first half of the double click that zooms out.
  let pendingClick;
  let presses = [-Infinity, -Infinity];
  plot.addEventListener("pointerdown", () => {
    clearTimeout(pendingClick);
    presses = [presses[1], Date.now()];
  }, true);
  plot.on("plotly_click", ({ points: [point] }) => {
    const where = { trace: point.curveNumber, index: point.pointNumber, x: point.x, y: point.y };
    const { xaxis, yaxis } = plot.figure.layout;
    if (presses[1] - presses[0] < DOUBLE_CLICK) return;
    pendingClick = setTimeout(() => plot.events.click?.(where), xaxis.fixedrange && yaxis.fixedrange ? 0 : DOUBLE_CLICK);
  });
}

// `events` may hold `click(point)` and `zoom([left, right, top, bottom])`.
async function draw(plot, figure, events = {}) {
  Object.assign(plot, { figure, events });
  // A chart is purged only after `drawing`, so a redraw joins that queue.
  const refit = () => plot.isConnected && plot.clientWidth !== plot.paintedWidth && draw(plot, plot.figure, plot.events);
  plot.watcher ??= new ResizeObserver(() => (plot.drawing = Promise.resolve(plot.drawing).then(refit).catch(reportError)));
  await paint(plot);
  plot.watcher.observe(plot);
  if (plot.on && !plot.listening) {
    plot.listening = true;
    listen(plot);
  }
}
