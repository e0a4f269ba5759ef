// Mounts a figure. A rerun updates the chart in place, and clicks and zooms go back to Python.

export default function ({ data, parentElement, setTriggerValue }) {
  const plot = parentElement.querySelector(".icd-chart");
  const { figure, name, description, events } = JSON.parse(new TextDecoder().decode(data));
  const turn = (plot.turn = (plot.turn ?? 0) + 1);
  plot.dataset.name = name;
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", description);
  plot.style.height ||= `${figure.layout.height}px`;
  const handlers = Object.fromEntries(events.map((event) => [event, (value) => setTriggerValue(event, value)]));
  window.plotlyLoaded.then(async () => {
    if (turn !== plot.turn || !plot.isConnected) return;
    await draw(plot, figure, handlers);
    plot.dataset.drawn = turn;
  });
  return () => {
    plot.watcher?.disconnect();
    window.Plotly?.purge(plot);
    plot.listening = false;
  };
}
