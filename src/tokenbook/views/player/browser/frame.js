// What surrounds the panels: the toolbar, the caption and the footer.
const player = (tokenbook.player ??= {});
const { _ } = tokenbook;
const KEYS = [
  // Translators: The space bar, in a list of keyboard shortcuts.
  [_("Space"), _("play or pause")],
  // Translators: What the arrow keys do: they move by one phase.
  ["← →", _("one phase")],
  // Translators: What Shift and the arrow keys do: they move by one merge.
  [_("Shift ← →"), _("one merge")],
  // Translators: Two keys, as a keyboard names them, and where they lead.
  [_("Home End"), _("start, end")],
  ["− +", _("speed")],
  ["↑ ↓", _("inspect the tokens")],
  ["P", _("predict")],
  // Translators: What the keys 1 to 8 do.
  ["1–8", _("choose an answer")],
  ["C", _("code")],
  ["F", _("projector")],
];

player.layOut = (host, recording) => {
  const phases = recording.phases.map((name, n) => `<button type="button"><small>${n + 1}</small> ${name}</button>`);
  const keys = KEYS.filter(([key]) => key !== "C" || recording.code).map(([key, meaning]) => `<span><b>${key}</b> ${meaning}</span>`);
  // Translators: Opens the list of keyboard shortcuts.
  const heading = _("Keys");
  host.innerHTML = `
    <div class="bp-toolbar">
      <div class="bp-phases tb-tools" role="group">${phases.join("")}</div>
      <output class="bp-score" aria-live="off"></output>
    </div>
    <p class="bp-says" aria-live="polite"></p>
    <div class="bp-panels" data-kind="${recording.kind}"></div>
    <div class="bp-footer">${recording.note}<details><summary>${heading}</summary>${keys.join(" ")}</details></div>`;
  host.querySelector(".bp-phases").setAttribute("aria-label", _("Phases of a merge"));
  return (selector) => host.querySelector(selector);
};
