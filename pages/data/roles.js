// The first lines of a file, with a menu of roles over each column.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".icd-roles");
  const scrolled = root.scrollLeft;
  root.innerHTML = data.markup;
  root.scrollLeft = scrolled;
  root.onchange = ({ target }) => setTriggerValue("role", [target.dataset.column, target.value]);
}
