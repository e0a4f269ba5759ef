// A box that finds items as one types. The names stay on the server, which answers without a run of the page.

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

function setUp(root) {
  const [input, list] = [root.querySelector("input"), root.querySelector("ul")];
  const box = { asked: 0, found: [], active: 0 };
  list.id = `found-${Math.random()}`;
  input.setAttribute("aria-controls", list.id);

  box.rest = () => {
    box.asked += 1;
    list.hidden = true;
    input.ariaExpanded = "false";
    input.value = box.data.several ? "" : (box.data.chosen[0] ?? "");
    input.title = input.value;
  };
  const highlight = (index) => {
    box.active = index;
    [...list.children].forEach((line, at) => (line.ariaSelected = String(at === index)));
    input.setAttribute("aria-activedescendant", `${list.id}-${index}`);
    list.children[index]?.scrollIntoView({ block: "nearest" });
  };
  const pick = (name) => {
    if (name === undefined) return;
    box.choose(box.data.several ? [...new Set([...box.data.chosen, name])] : [name]);
    box.rest();
    if (!box.data.several) input.blur();
  };
  const ask = async (words) => {
    const turn = (box.asked += 1);
    const answer = await fetch(`${box.data.url}?${new URLSearchParams({ words })}`).catch(() => null);
    const { found, remark } = answer?.ok ? await answer.json() : { found: [], remark: "Reload the page to search." };
    if (turn !== box.asked) return;
    box.found = found.map(([name]) => name);
    const lines = found.map(([name, detail], index) => {
      const events = { onclick: () => pick(name), onmousemove: () => highlight(index) };
      const parts = [element("bdi", { textContent: name }), element("small", { textContent: detail })];
      return element("li", { role: "option", id: `${list.id}-${index}`, ...events }, ...parts);
    });
    list.replaceChildren(...lines, ...(remark ? [element("li", { role: "status", textContent: remark })] : []));
    list.hidden = false;
    input.ariaExpanded = "true";
    highlight(0);
  };
  input.onfocus = () => (input.select(), (box.asking = ask("")));
  input.oninput = () => (box.asking = ask(input.value));
  input.onblur = box.rest;
  list.onmousedown = (event) => event.preventDefault();
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      highlight(Math.max(0, Math.min(box.active + step, box.found.length - 1)));
    } else if (event.key === "Escape") {
      input.blur();
    } else if (event.key === "Enter") {
      await box.asking;
      if (!list.hidden) pick(box.found[box.active]);
    }
  };
  return box;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".icd-search");
  const input = root.querySelector("input");
  const box = (root.box ??= setUp(root));
  box.data = data;
  box.choose = (names) => {
    box.data = { ...box.data, chosen: names };
    setTriggerValue("chosen", names);
  };
  root.querySelector("p").textContent = input.ariaLabel = data.label;
  input.placeholder = data.chosen.length ? "Add another" : data.placeholder;
  const chips = (data.several ? data.chosen : []).map((name) => {
    const onclick = () => box.choose(box.data.chosen.filter((other) => other !== name));
    return element("button", { type: "button", ariaLabel: `Remove ${name}`, title: name, onclick }, name);
  });
  root.querySelector("span").replaceChildren(...chips);
  if (document.activeElement !== input) box.rest();
}
