// A slider that reports while it is dragged, as fast as the page can follow, and can play by itself.

const PLAY_STEP_MS = 550;

function setUp(root) {
  const input = root.querySelector("input");
  const play = root.querySelector("button");
  const state = { sent: null, waiting: false, held: false, timer: null };

  const send = () => {
    if (input.value === state.sent) return;
    Object.assign(state, { sent: input.value, waiting: true });
    state.report(state.data.values[input.value]);
  };
  state.show = () => {
    root.querySelector("output").textContent = state.data.titles[input.value];
    input.setAttribute("aria-valuetext", state.data.titles[input.value]);
  };
  state.moveTo = (index) => {
    input.value = index;
    state.show();
    send();
  };
  state.stop = () => {
    clearInterval(state.timer);
    state.timer = null;
    play.textContent = "Play";
  };
  // Midway through a drag, wait for the page to finish. Letting go always reports, and abandons that run.
  state.pageDone = () => {
    state.waiting = false;
    if (state.held) send();
  };
  input.onpointerdown = () => (state.held = true);
  input.onpointerup = input.onpointercancel = () => (state.held = false);
  input.oninput = () => {
    state.stop();
    state.show();
    if (!state.waiting) send();
  };
  input.onchange = send;
  play.onclick = () => {
    if (state.timer) return state.stop();
    play.textContent = "Pause";
    if (input.value === input.max) state.moveTo(0);
    state.timer = setInterval(() => {
      if (input.value === input.max) state.stop();
      else if (!state.waiting) state.moveTo(Number(input.value) + 1);
    }, PLAY_STEP_MS);
  };
  addEventListener("icd-page-done", state.pageDone);
  return state;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".icd-scrubber");
  const input = root.querySelector("input");
  const state = (root.state ??= setUp(root));
  Object.assign(state, { data, report: (value) => setTriggerValue("move", value) });
  root.querySelector("span").textContent = data.label;
  root.querySelector("button").hidden = !data.playable;
  input.setAttribute("aria-label", data.label);
  input.max = data.values.length - 1;
  if (!state.held && !state.waiting) state.sent = input.value = String(data.index);
  state.show();
  const marks = data.marks.map(([index, title]) => {
    const mark = Object.assign(document.createElement("button"), { textContent: title, onclick: () => state.moveTo(index) });
    mark.style.left = `calc(8px + (100% - 16px) * ${index / input.max})`;
    return mark;
  });
  root.querySelector("nav").replaceChildren(...marks);
  return () => {
    state.stop();
    removeEventListener("icd-page-done", state.pageDone);
  };
}
