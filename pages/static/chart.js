// Mounts a figure. A rerun updates the chart in place, and clicks and zooms go back to Python.

const nextTask = () => new Promise((resolve) => setTimeout(resolve));
const nextFrame = () => new Promise((resolve) => (requestAnimationFrame(resolve), setTimeout(resolve, 100)));

// Charts out of sight queue up, so that those in sight are painted first and the page stays responsive.
async function itsTurn(plot) {
  await window.plotlyLoaded;
  if (plot.getBoundingClientRect().top < innerHeight) return;
  await (window.chartQueue = (window.chartQueue ?? Promise.resolve()).then(nextFrame).then(nextTask));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const plot = parentElement.querySelector(".icd-chart");
  const text = new TextDecoder().decode(data);
  const look = getComputedStyle(plot).color;
  // Streamlit may call again with nothing changed.
  if (text !== plot.text || look !== plot.look) {
    Object.assign(plot, { text, look });
    const { figure, name, description, events } = JSON.parse(text);
    const turn = (plot.turn = (plot.turn ?? 0) + 1);
    plot.dataset.name = name;
    plot.setAttribute("role", "img");
    plot.setAttribute("aria-label", description);
    plot.style.height ||= `${heightOf(plot, figure.layout)}px`;
    const handlers = Object.fromEntries(events.map((event) => [event, (value) => plot.report(event, value)]));
    plot.drawing = Promise.all([plot.drawing, itsTurn(plot)]).then(async () => {
      if (turn !== plot.turn || !plot.isConnected) return;
      await draw(plot, figure, handlers).catch(reportError);
      plot.dataset.drawn = turn;
    });
  }
  plot.report = setTriggerValue;
  return async () => {
    await plot.drawing;
    if (plot.isConnected) return;
    plot.watcher?.disconnect();
    window.Plotly.purge(plot);
  };
}
