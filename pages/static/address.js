// Writes the choices into the address, and keeps Back meaning "where I was". A run calls it first and last.

const scroller = () => document.querySelector("[data-testid=stMain]");

function watch() {
  const trail = {};
  const rememberScroll = () => history.replaceState({ ...history.state, scroll: scroller()?.scrollTop }, "");
  addEventListener("keydown", (event) => {
    if (event.key === "Enter") rememberScroll();
    // A box reports its text on being left. Escape would take a popover away before that.
    if (event.key === "Escape" && event.target.tagName === "TEXTAREA") event.target.blur();
  }, true);
  addEventListener("pointerdown", ({ target, pointerId }) => {
    rememberScroll();
    // Leaving a box starts a run, which may move the button from under the pointer before it is let go.
    target.closest?.("[class*=st-key-download-] button")?.setPointerCapture(pointerId);
  }, true);
  addEventListener("popstate", ({ state }) => {
    trail.scrollTo = state?.scroll ?? 0;
    trail.report((trail.returning = { query: location.search.slice(1), whole: false, at: Date.now() }));
  });
  return trail;
}

function write(trail, data) {
  const moved = trail.path === location.pathname && trail.place !== undefined && trail.place !== data.place;
  // A run that only corrects its own place makes no new step, and nor does a return.
  const step = moved && !data.last && !trail.returning;
  if (!trail.returning && trail.path && (trail.path !== location.pathname || trail.jumps !== data.jumps)) {
    scroller().scrollTop = 0;
  }
  const address = location.pathname + (data.query && `?${data.query}`);
  history[step ? "pushState" : "replaceState"](step ? {} : history.state, "", address);
  Object.assign(trail, { path: location.pathname, place: data.place, jumps: data.jumps, query: data.query });
}

export default function ({ data, setTriggerValue }) {
  const trail = (window.icdTrail ??= watch());
  if (!data.last) trail.report = (to) => setTriggerValue("returned", to);
  if (trail.visit === data.visit && data.run <= trail.run) return;
  if (trail.visit && trail.visit !== data.visit) {
    trail.scrollTo = scroller().scrollTop;
    trail.returning = { query: trail.query, whole: true, at: Date.now() };
  }
  Object.assign(trail, { visit: data.visit, run: data.run });
  // A run that has not heard of the return yet must not write over the address.
  if (trail.returning && trail.returning.at !== data.returned) return trail.report(trail.returning);
  write(trail, data);
  if (!data.last) return;
  if (trail.returning) scroller().scrollTop = trail.scrollTo;
  trail.returning = null;
  if (data.download) Object.assign(document.createElement("a"), data.download).click();
  dispatchEvent(new Event("icd-page-done"));
}
