// What every player shares: a way to define its element, and its transport controls.
const tokenbook = (window.tokenbook ??= {});

// Call setUp(element) once for each <name>, present or future, when its children are there.
tokenbook.define = (name, setUp) => {
  if (customElements.get(name)) return;
  customElements.define(name, class extends HTMLElement {
    connectedCallback() {
      if (this.isSetUp) return;
      this.isSetUp = true;
      if (document.readyState !== "loading") setUp(this);
      else document.addEventListener("DOMContentLoaded", () => setUp(this));
    }
  });
};

const icon = (path) => `<svg viewBox="0 0 12 12" aria-hidden="true"><path d="${path}"/></svg>`;
const { _ } = tokenbook;
const safe = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt()};`);
const stepButton = (label, title, path) => (
  `<button type="button" aria-label="${safe(label)}" title="${safe(title)}">${icon(path)}</button>`
);
const PLAY = icon("M2 1l9 5-9 5z") + safe(_("Play"));
const PAUSE = icon("M2 1h3v10H2zM7 1h3v10H7z") + safe(_("Pause"));
const STEPS = [
  stepButton(_("First step"), _("First step (Home)"), "M1 1h2v10H1zM11 1v10L4 6z"),
  stepButton(_("Step back"), _("Step back (left arrow)"), "M8 .6l1.4 1.4-4 4 4 4L8 11.4 2.6 6z"),
  stepButton(_("Step forward"), _("Step forward (right arrow)"), "M4 .6L2.6 2l4 4-4 4L4 11.4 9.4 6z"),
  stepButton(_("Last step"), _("Last step (End)"), "M9 1h2v10H9zM1 1v10l7-5z"),
];
const [TOGGLE, POSITION, SPEED] = [_("Play or pause (space)"), _("Position"), _("Speed")].map(safe);
const CONTROLS = `
  <button type="button" class="tb-play" title="${TOGGLE}">${PLAY}</button>
  ${STEPS.join("")}
  <input type="range" min="0" aria-label="${POSITION}">
  <output aria-live="off"></output>
  <select aria-label="${SPEED}" title="${SPEED}">
    ${[0.5, 1, 2, 4, 8].map((speed) => `<option value="${speed}">${tokenbook.number(speed)}×</option>`).join("")}
  </select>`;

// A Russian or Greek layout has no F, so there a key goes by its place on the keyboard.
function actionFor({ key, code, shiftKey }, keys) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  const place = /^[a-z]$/.test(name) ? name : code.replace(/^(Key|Digit)/, "").toLowerCase();
  return (shiftKey && keys[`Shift ${name}`]) || keys[name] || keys[place];
}

function listenForKeys(host, keys) {
  function onKey(event) {
    const action = actionFor(event, keys);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("select, textarea, input:not([type=range])")) return;
    if (event.key === " " && event.target.matches("button, summary")) return;
    if (/Up|Down/.test(event.key) && event.target.matches("[tabindex='0']") && event.target !== host) return; // they scroll it
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  host.tabIndex = 0;
  host.addEventListener("keydown", onKey);
  // A saved player has its page to itself, so it takes the keys without a click.
  if (host.matches("body > .tb > *") && document.querySelectorAll("tb-player, tb-stepper").length === 1) {
    document.addEventListener("keydown", (event) => event.target === document.body && onKey(event));
  }
  // After a click, Space plays. Left with the focus, the control would be pressed again.
  const takeFocus = () => host.focus({ preventScroll: true });
  host.addEventListener("click", ({ detail, target }) => detail && target.closest("button, summary") && takeFocus(), true);
  host.addEventListener("pointerdown", ({ target }) => {
    target.closest("select")?.addEventListener("change", takeFocus, { once: true });
  });
}

// Controls for positions 0 to count - 1 of `host`, which also gets the keyboard shortcuts.
//   show(position, previous)  draws a position; previous is null the first time
//   label(position)           the words beside the slider
//   delay(position)           how many milliseconds a position stays up at normal speed
//   keys                      more shortcuts, such as { p: predict }
// Put the result's `element` in the page, then call `go(0)`.
tokenbook.transport = (host, { count, show, label, keys, delay = () => 1400 }) => {
  // Translators: which step a player shows, such as "3 of 12".
  label ??= (position) => _("{step} of {count}", { step: position + 1, count });
  const element = document.createElement("div");
  element.className = "tb-transport";
  element.innerHTML = CONTROLS;
  const [toggle, first, back, forward, last, slider, readout, speed] = element.children;
  let position = null;
  let timer = null;

  function go(target) {
    const previous = position;
    position = Math.max(0, Math.min(count - 1, target));
    slider.value = position;
    readout.textContent = label(position);
    slider.setAttribute("aria-valuetext", readout.textContent);
    // Unlike `disabled`, this leaves the keyboard focus where it is.
    for (const button of [first, back]) button.setAttribute("aria-disabled", position === 0);
    for (const button of [forward, last]) button.setAttribute("aria-disabled", position === count - 1);
    if (position !== previous) show(position, previous);
  }

  function pause() {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    toggle.innerHTML = PLAY;
  }

  function tick(target) {
    if (!host.isConnected) return pause();
    timer = setTimeout(() => tick(position + 1), delay(target) / speed.value);
    go(target);
    if (position === count - 1) pause();
  }

  function play() {
    clearTimeout(timer);
    toggle.innerHTML = PAUSE;
    tick(position === count - 1 ? 0 : position + 1);
  }

  function jump(target) {
    pause();
    go(target);
  }

  toggle.onclick = () => (timer === null ? play() : pause());
  first.onclick = () => jump(0);
  back.onclick = () => jump(position - 1);
  forward.onclick = () => jump(position + 1);
  last.onclick = () => jump(count - 1);
  slider.oninput = () => jump(Number(slider.value));
  slider.max = count - 1;
  speed.value = 1;

  listenForKeys(host, {
    " ": toggle.onclick, Home: first.onclick, End: last.onclick, ArrowLeft: back.onclick, ArrowRight: forward.onclick,
    PageUp: back.onclick, PageDown: forward.onclick, // what a presenter's remote control sends
    ...keys,
  });

  return {
    element, go, play, pause,
    get position() { return position; },
    get playing() { return timer !== null; },
    get speed() { return Number(speed.value); },
  };
};
