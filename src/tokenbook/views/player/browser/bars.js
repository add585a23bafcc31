// The leading pairs of a step, as bars. In predict mode they are the answers to choose from.
const player = (tokenbook.player ??= {});
const { _, number } = tokenbook;
const TAGS = {
  // Translators: A short tag on a pair's bar: the learner's own code chose this pair.
  yours: _("yours"),
  // Translators: A short tag on a pair's bar: the course's solution chose this pair.
  reference: _("reference"),
  // Translators: A short tag on a pair's bar.
  wins: _("wins"),
  // Translators: A short tag on a pair's bar, of up to 16 letters.
  "wins the tie": _("wins the tie"),
  // Translators: A short tag on a pair's bar: it has the same count as the winner.
  tied: _("tied"),
  // Translators: A short tag on a pair's bar.
  "your guess": _("your guess"),
};

player.bars = (recording, { onPoint, onChoose }) => {
  const title = recording.kind === "encode" ? _("Pairs with the lowest ranks") : _("Most frequent pairs");
  const element = player.element(`<section class="bp-bars"><h6></h6><div></div></section>`);
  const [heading, list] = element.children;
  let before = new Map(); // where each pair stood last time, so that it can glide from there
  let shown = null;

  function tagOf(step, [left, right, value], guess) {
    const is = (pair) => pair?.[0] === left && pair[1] === right;
    if (recording.kind === "compare" && step === recording.steps.at(-1) && recording.differs) {
      return is(step.yours) ? "yours" : is(step.pair) ? "reference" : "";
    }
    if (is(step.pair) && value !== step.bars[0][2]) return "yours";
    if (is(step.pair)) return step.tie ? "wins the tie" : "wins";
    if (is(guess)) return "your guess";
    return step.tie && value === step.value ? "tied" : "";
  }

  function drawQuestion(step) {
    // In the order of their spelling, which gives nothing away.
    const spelling = ([left, right]) => recording.pieces[left].bytes + recording.pieces[right].bytes;
    const options = step.bars.toSorted((a, b) => (spelling(a) < spelling(b) ? -1 : 1));
    heading.textContent = _("Which pair is merged next?");
    list.replaceChildren(...options.map((bar, n) => Object.assign(
      player.element(`<button type="button" class="bp-row"><small>${n + 1}</small>${recording.pair(bar)}</button>`),
      { bar, onclick: () => onChoose(bar) },
    )));
    before = new Map();
  }

  function drawBars(step, duration) {
    heading.textContent = title;
    const top = Math.max(1, ...step.bars.map((bar) => bar[2]));
    const now = new Map();
    list.replaceChildren(...step.bars.map((bar, place) => {
      const width = recording.kind === "encode" ? 0 : bar[2] / top;
      const value = recording.kind === "encode" ? _("rank {rank}", { rank: bar[2] }) : number(bar[2]);
      const row = player.element(
        `<div class="bp-row">${recording.pair(bar)}<span class="bp-track">`
        + `<span style="scale:${width} 1"></span><em></em></span><b>${value}</b></div>`,
      );
      const key = `${bar[0]} ${bar[1]}`;
      now.set(key, { place, width });
      return Object.assign(row, { bar, from: before.get(key), place });
    }));
    before = now;
    if (duration) for (const row of list.children) glide(row, duration);
  }

  function glide(row, duration) {
    const timing = { duration, easing: "ease-out" };
    const start = row.from ? { translate: `0 ${(row.from.place - row.place) * 100}%` } : { opacity: 0 };
    row.animate({ ...start, offset: 0 }, timing);
    row.children[1].firstChild.animate({ scale: `${row.from?.width ?? 0} 1`, offset: 0 }, timing);
  }

  function drawTags(step, isDecided, guess) {
    for (const row of list.children) {
      const tag = isDecided ? tagOf(step, row.bar, guess) : "";
      if (tag === (row.dataset.tag ?? "")) continue;
      row.dataset.tag = tag;
      row.querySelector("em").textContent = TAGS[tag] ?? "";
    }
  }

  function drawResult() {
    heading.textContent = _("The result");
    list.innerHTML = recording.result;
  }

  // The rows last through all the phases of a step. Only their tags change.
  function draw({ index, step, phase }, { isAsking, guess, duration }) {
    const state = `${index} ${isAsking}`;
    if (state !== shown) {
      if (!step) drawResult();
      else if (isAsking) drawQuestion(step);
      else drawBars(step, phase === "count" ? duration : 0);
    }
    shown = state;
    if (step && !isAsking) drawTags(step, phase !== "count", guess);
  }

  const point = (event) => onPoint(event.target.closest(".bp-row")?.bar);
  list.addEventListener("pointerover", point);
  list.addEventListener("focusin", point);
  list.addEventListener("pointerleave", () => onPoint());
  return { element, draw, choose: (n) => list.querySelectorAll("button")[n - 1]?.click() };
};
