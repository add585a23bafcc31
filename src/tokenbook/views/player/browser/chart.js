// The length of the text against the size of the vocabulary, with a dot for the present step.
const player = (tokenbook.player ??= {});
const { _, ngettext, number } = tokenbook;

player.chart = (recording) => {
  const lengths = [recording.length, ...recording.steps.map((step) => step.length)];
  const isTraining = recording.kind === "train";
  const first = isTraining ? recording.alphabet : 0;
  const x = (done) => (100 * done) / Math.max(recording.steps.length, 1);
  const y = (done) => 100 - (100 * lengths[done]) / Math.max(recording.length, 1);
  const line = lengths.map((length, done) => `${x(done).toFixed(1)},${y(done).toFixed(1)}`).join(" ");
  const svg = (shapes) => `<svg viewBox="0 0 100 100" preserveAspectRatio="none">${shapes}</svg>`;
  const axis = isTraining ? _("vocabulary size") : _("merges applied");
  const element = player.element(`
    <section class="bp-chart"><h6>${_("Length of the text")}</h6><p></p>
      <div role="img">
        <div class="bp-y"><span>${number(recording.length)}</span><span>${_("tokens")}</span><span>0</span></div>
        <div class="bp-plot">${svg(`<polyline points="${line}"/>`)}
          ${svg(`<polygon points="0,100 ${line} 100,100"/><polyline points="${line}"/>`)}<i></i></div>
        <div class="bp-x"><span>${number(first)}</span><span>${axis}</span>
          <span>${number(first + recording.steps.length)}</span></div>
      </div>
    </section>`);
  const ends = { start: recording.length, end: lengths.at(-1) };
  element.lastElementChild.setAttribute("aria-label", isTraining
    ? _("Tokens against vocabulary size: from {start:,} down to {end:,}", ends)
    : _("Tokens against merges applied: from {start:,} down to {end:,}", ends));
  const readout = element.querySelector("p");
  const [, past, dot] = element.querySelector(".bp-plot").children;

  function draw({ done }) {
    readout.innerHTML = isTraining ? ngettext(
      "<b>{n:,} token</b>, vocabulary of <b>{size:,}</b>", "<b>{n:,} tokens</b>, vocabulary of <b>{size:,}</b>",
      lengths[done], { size: first + done },
    ) : `<b>${ngettext("{n:,} token", "{n:,} tokens", lengths[done])}</b>`;
    past.style.clipPath = `inset(-2px ${100 - x(done)}% 0 0)`;
    dot.style.cssText = `left:${x(done)}%;top:${y(done)}%`;
  }

  return { element, draw };
};
