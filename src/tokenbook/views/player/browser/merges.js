// The merge list. Training writes it row by row; encoding reads it from the top down.
const player = (tokenbook.player ??= {});
const { _ } = tokenbook;
const TITLES = {
  train: _("Merge list and new vocabulary"),
  encode: _("Merges that match this text"),
  compare: _("Merges that both lists share"),
};

player.mergeList = (recording, onJump) => {
  const isFixed = recording.kind === "encode";
  const element = player.element(`
    <section class="bp-merges"><h6>${TITLES[recording.kind]}</h6>
      <div class="bp-row bp-heads">
        <small>${_("rank")}</small><span>${_("pair → token")}</span><small>${recording.kind === "compare" ? "" : _("id")}</small>
      </div>
      <div class="bp-list" tabindex="0" role="group"><div></div></div>
    </section>`);
  const list = element.lastElementChild;
  const sheet = list.firstChild;
  list.setAttribute("aria-label", TITLES[recording.kind]);
  sheet.dataset.empty = isFixed ? _("No merges.") : _("No merges yet.");
  const stepOf = new Map(recording.steps.map((step, index) => [String(step.pair), index]));
  const rules = (isFixed ? recording.rules : recording.steps.map((step, rank) => [...step.pair ?? [], rank, step.token]))
    .map(([left, right, rank, token]) => ({ pair: [left, right], rank, token, step: stepOf.get(`${left},${right}`) }));
  let present = null;
  let middle = 0; // the row that matters now
  const length = () => (isFixed ? rules.length : present.done);
  const isCurrent = ({ step }) => step === present.index && (isFixed ? present.phase !== "count" : present.phase === "add");

  // A merge that the encoder has gone past without using it lost one of its symbols.
  function fate({ step, rank }) {
    const { index, phase, done } = present;
    if (!isFixed) return "";
    if (step !== undefined) return step < done ? "✓" : "";
    return phase === "end" || rank < recording.steps[index - (phase === "count")]?.value ? "✗" : "";
  }

  function row(rule) {
    const markup = `<div class="bp-row${isCurrent(rule) ? " bp-current" : ""}" data-fate="${fate(rule)}" `
      + `data-step="${rule.step ?? ""}"><small>${rule.rank} ${fate(rule)}</small>`
      + `<span>${recording.pair(rule.pair)} → ${recording.chip(rule.token)}</span>`
      + `<small>${recording.pieces[rule.token].id ?? ""}</small></div>`;
    return [markup, markup];
  }

  function draw(moment) {
    present = moment;
    const { index, phase } = moment;
    // While the next merge is still to be found, the list stays with the last one.
    const latest = phase === "count" || phase === "end" ? index - 1 : index;
    middle = isFixed ? Math.max(0, rules.findIndex(({ step }) => step === latest)) : length() - 1;
    player.reconcile(sheet, rules.slice(0, length()).map(row));
  }

  // Scroll to the row that matters now. Returns its new token, for the flight to land on.
  function reveal() {
    const wanted = sheet.children[middle];
    if (wanted) list.scrollTop = wanted.offsetTop + (wanted.offsetHeight - list.clientHeight) / 2;
    return sheet.querySelector(".bp-current > span > .tb-chip");
  }

  new ResizeObserver(reveal).observe(list, { box: "border-box" });
  list.onclick = ({ target }) => {
    const step = target.closest(".bp-row")?.dataset.step;
    if (step) onJump(Number(step));
  };
  return { element, draw, reveal };
};
