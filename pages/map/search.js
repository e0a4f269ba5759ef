// The search box on the map. Every name is in the browser already, so it answers at each key.

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Every word must be in the name or the id. An exact match comes first, then the most frequent.
function matches(map, text) {
  const { names, ids } = map.data;
  map.searched ??= names.map((name, item) => folded(`${name} ${ids?.[item] ?? ""}`));
  const wanted = folded(text).trim(), words = wanted.split(/\s+/);
  const found = wanted ? [...names.keys()].filter((item) => words.every((word) => map.searched[item].includes(word))) : [];
  const exact = found.filter((item) => [names[item], ids?.[item]].some((key) => key?.length === wanted.length && folded(key) === wanted));
  return [...new Set([...exact, ...found.slice(0, 8)])];
}

function listenToSearch(map) {
  const [input, list] = map.root.querySelector("search").children;
  const go = (item) => {
    input.value = "";
    list.replaceChildren();
    choose(map, item);
    flyTo(map, closeUp(map, item));
  };
  input.oninput = () => {
    const found = matches(map, input.value).map((item) => create("button", { textContent: map.data.names[item], onclick: () => go(item) }));
    list.replaceChildren(...(found.length || !input.value ? found : [create("p", { textContent: "No item has that name or id." })]));
  };
  input.parentElement.onkeydown = (event) => {
    const stops = [input, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault(), stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    if (event.key === "Escape") list.replaceChildren();
  };
  map.canvas.addEventListener("pointerdown", () => list.replaceChildren());
}
