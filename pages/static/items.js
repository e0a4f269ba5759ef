// Markup whose buttons report their item.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("div");
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = ({ target }) => {
    const button = target.closest("button[data-item]");
    const card = button?.closest("[data-card]")?.dataset.card ?? "";
    if (button) setTriggerValue("item", [button.dataset.item, card]);
  };
}
