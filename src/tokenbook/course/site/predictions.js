// A page stops at its first open prediction. Without JavaScript, and on paper, it is all there.
const KEY = tokenbook.storageKey(location.pathname);
const predictions = [];
let state = {};
let reached; // the furthest heading that a link has led to: nothing before it is held back

const memory = {
  _: tokenbook._,
  read: () => state,
  write(changes) {
    state = { ...state, ...changes };
    holdBack();
    try { localStorage.setItem(KEY, JSON.stringify(state)); } catch {} // storage may be turned off
  },
};
try { state = JSON.parse(localStorage.getItem(KEY)) ?? {}; } catch {}
tokenbook.memoryOf = () => memory;

const precedes = (one, other) => other && one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;

function holdBack() {
  for (const held of document.querySelectorAll(".tb-held")) held.classList.remove("tb-held");
  for (const { box } of predictions) box.refresh();
  const open = predictions.find(({ question, box }) => tokenbook.stopsAt(question, state) && !precedes(box, reached));
  let explained = false;
  for (let part = open?.box.nextElementSibling; part; part = part.nextElementSibling) {
    explained ||= part.matches(".prose:not(.gloss)");
    // The code that the question is about stays in view.
    part.classList.toggle("tb-held", !part.matches("nav") && (explained || !part.matches(".code, .gloss")));
  }
}

function followLink() {
  const target = document.querySelector("main :target");
  if (target && !precedes(target, reached)) reached = target;
  holdBack();
  target?.scrollIntoView();
}

tokenbook.parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
tokenbook.parsed.then(() => {
  for (const cell of document.querySelectorAll("main > [data-question]")) {
    const { question } = cell.dataset;
    const box = tokenbook.predictionBox(question, cell.lastElementChild.textContent.trim(), memory);
    cell.after(box);
    predictions.push({ question, box });
  }
  followLink();
});
addEventListener("load", followLink); // the players above have been laid out since
addEventListener("hashchange", followLink);
