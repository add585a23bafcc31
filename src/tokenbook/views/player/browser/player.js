// <tb-player> lays out the panels, and keeps them all at the same moment of its recording.
const player = (tokenbook.player ??= {});
const { _, ngettext } = tokenbook;
const HOLD = { count: 1100, pick: 1400, merge: 1000, add: 1300, end: 1000 }; // milliseconds
const MOVE = 700;

tokenbook.define("tb-player", (host) => {
  const original = host.outerHTML;
  const recording = player.readRecording(host.dataset.recording);
  const perStep = recording.phases.length;
  const find = player.layOut(host, recording);
  const [says, phases, panels] = [".bp-says", ".bp-phases", ".bp-panels"].map(find);
  // A live view replaces the player whenever its text changes. The reader's choices outlast that.
  const kept = ((host.closest(".widget-html-content") ?? host).playerSettings ??= {});
  const guesses = new Map(); // by step; only the first guess counts

  const stages = recording.lanes.map((lane) => player.stage(recording, lane));
  const [stage] = stages;
  const bars = player.bars(recording, { onPoint: (pair) => stages.forEach((each) => each.underline(pair)), onChoose: choose });
  const merges = player.mergeList(recording, (index) => jump(index * perStep + 1));
  const [chart, inspector] = recording.kind === "compare" ? [] : [player.chart(recording), player.inspector(recording)];
  const code = recording.code && player.code(recording);
  const lanes = stages.map((each, n) => {
    const lane = player.element(`<section class="bp-lane"><h6>${recording.lanes[n].name}</h6></section>`);
    lane.append(each.element);
    return lane;
  });
  panels.append(...lanes, ...[bars, code, merges, chart, inspector].flatMap((panel) => panel?.element ?? []));

  // Translators: A button, which turns on guessing.
  const predictButton = tokenbook.tool(_("Predict"), _("Guess each merge before you see it (P)"), predict);
  const codeButton = tokenbook.tool(_("Code"), _("Show the training loop beside the picture (C)"), () => showCode(!kept.showsCode));
  const tools = tokenbook.presenting(host, () => original.replace(/data-code="\w+"/, `data-code="${kept.showsCode}"`));
  if (code) tools.element.prepend(codeButton);
  if (recording.kind !== "compare") tools.element.prepend(predictButton);
  find(".bp-toolbar").append(tools.element);

  const transport = tokenbook.transport(host, {
    count: recording.positions,
    delay(position) {
      const { phase } = recording.moment(position);
      return HOLD[phase] * (kept.predicts && phase === "pick" ? 2 : 1); // time to read the verdict
    },
    label: (position) => (
      ngettext("{done:,} of {n:,} merge", "{done:,} of {n:,} merges", recording.steps.length, recording.moment(position))
    ),
    show,
    keys: {
      ...tools.keys,
      ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((number) => [number, () => bars.choose(number)])),
      "Shift ArrowLeft": () => jump(transport.position - perStep),
      "Shift ArrowRight": () => jump(transport.position + perStep),
      ArrowUp: () => inspect(-1),
      ArrowDown: () => inspect(1),
      "-": () => setSpeed(speed.selectedIndex - 1),
      "+": () => setSpeed(speed.selectedIndex + 1),
      "=": () => setSpeed(speed.selectedIndex + 1),
      p: predict,
      c: codeButton.onclick,
    },
  });
  host.prepend(transport.element);
  const speed = transport.element.querySelector("select");

  function show(position, previous) {
    const moment = recording.moment(position);
    const { index, step, phase, done } = moment;
    const isAsking = Boolean(kept.predicts) && phase === "count" && !guesses.has(index);
    const guess = kept.predicts ? guesses.get(index) : undefined;
    const duration = Math.abs(position - previous) === 1 && !player.isStill() ? MOVE / transport.speed : 0;
    if (isAsking) transport.pause();
    if (bars.element.contains(document.activeElement)) host.focus({ preventScroll: true });
    kept.isAtEnd = moment.isLast && position > 0;

    find(".bp-flying")?.remove();
    [...phases.children].forEach((button, n) => button.setAttribute("aria-current", Boolean(step) && n === position % perStep));
    says.setAttribute("aria-live", transport.playing ? "off" : "polite");
    says.innerHTML = `<span>${isAsking ? player.question(recording)
      : (guess && phase === "pick" ? player.verdict(recording, step, guess) : "") + player.caption(recording, moment)}</span>`;
    for (const each of stages) {
      each.underline();
      each.draw(moment);
      each.element.classList.toggle("bp-asking", isAsking);
    }
    bars.draw(moment, { isAsking, guess, duration });
    merges.draw(moment);
    chart?.draw(moment);
    code?.draw(moment);
    if (done) inspector?.show(recording.steps[done - 1].token);
    else inspector?.clear();
    if (previous !== null || position) move(moment, position === previous + 1 ? duration : 0);
  }

  // Everything that measures the page comes last, so that it is laid out only once.
  function move({ index, phase, done }, duration) {
    const landing = merges.reveal();
    if (phase === "pick" || phase === "merge") for (const each of stages) each.revealPair(index);
    const hasJustMerged = done && (perStep === 4 ? phase === "add" : phase === "count");
    if (!duration || !hasJustMerged) return;
    const made = `[data-piece="${recording.steps[done - 1].token}"]`;
    const source = stage.findInSight(made);
    if (phase === "add" && source) player.fly(host, source, landing, duration);
    player.closeUp(host.querySelectorAll(`.bp-stage ${made}`), duration);
  }

  function jump(position) {
    transport.pause();
    transport.go(position);
  }

  function choose(bar) {
    const { index } = recording.moment(transport.position);
    guesses.set(index, bar);
    drawScore();
    transport.play(); // on to the next question
  }

  function drawScore() {
    const right = [...guesses].filter(([index, bar]) => bar[2] === recording.steps[index].value).length;
    predictButton.setAttribute("aria-pressed", Boolean(kept.predicts));
    find(".bp-score").textContent = kept.predicts ? _("Score: {right} of {asked}", { right, asked: guesses.size }) : "";
  }

  function predict() {
    if (recording.kind === "compare") return;
    kept.predicts = !kept.predicts;
    guesses.clear();
    drawScore();
    // Ask about the first merge that has not been given away, or start again from the top.
    const next = Math.ceil(transport.position / perStep) * perStep;
    if (kept.predicts) jump(next < recording.positions - 1 ? next : 0);
    show(transport.position, transport.position);
  }

  function showCode(wanted) {
    kept.showsCode = Boolean(code) && wanted;
    codeButton.setAttribute("aria-pressed", kept.showsCode);
    panels.classList.toggle("bp-with-code", kept.showsCode);
  }

  function point(chip) {
    find(".bp-inspected")?.classList.remove("bp-inspected");
    chip.classList.add("bp-inspected");
    inspector?.show(Number(chip.dataset.piece));
  }

  function inspect(direction) {
    const chips = [...stage.element.querySelectorAll(".tb-chip")];
    const place = chips.indexOf(find(".bp-inspected"));
    const chip = place < 0 ? stage.findInSight(".tb-chip") : chips[place + direction];
    if (!chip) return;
    stage.reveal(chip);
    point(chip);
  }

  function setSpeed(place) {
    speed.selectedIndex = kept.speed = Math.max(0, Math.min(speed.length - 1, place));
    host.style.setProperty("--move", `${MOVE / transport.speed}ms`);
  }

  // Not pointerover: chips that slide under a resting pointer have not been pointed at.
  const onPointer = ({ target }) => {
    const chip = target.closest(".tb-chip");
    if (chip && !chip.closest(".bp-inspector")) point(chip);
  };
  host.addEventListener("pointermove", onPointer);
  host.addEventListener("pointerdown", onPointer);
  [...phases.children].forEach((button, n) => {
    button.onclick = () => jump(Math.min(recording.moment(transport.position).index, recording.steps.length - 1) * perStep + n);
  });
  speed.onchange = () => setSpeed(speed.selectedIndex);

  showCode(kept.showsCode ?? host.dataset.code === "true");
  setSpeed(kept.speed ?? speed.selectedIndex);
  drawScore();
  transport.go(recording.kind === "compare" || kept.isAtEnd ? recording.positions - 1 : 0);
});
