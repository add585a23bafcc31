// One token up close: its id, its bytes, and the tree of merges that built it.
const player = (tokenbook.player ??= {});
const { _ } = tokenbook;
const MOST_LEAVES = 24; // more than these never fit the box
const SMALLEST = 0.7; // the least zoom at which the tree can be read

player.inspector = (recording) => {
  const element = player.element(
    '<section class="bp-inspector"><header><h6></h6><p></p></header><div tabindex="-1"></div></section>',
  );
  const [heading, facts, box] = element.querySelectorAll("h6, p, div");
  let shown = null;

  // Below `levels`, a ⋮ stands for the rest of the branch. A click on its token opens it.
  function branch(piece, levels) {
    const { rank, parts } = recording.pieces[piece];
    if (!parts.length) return `<li><span>${recording.chip(piece)}</span></li>`;
    const below = levels > 1 ? `<ul>${parts.map((part) => branch(part, levels - 1)).join("")}</ul>` : "⋮";
    return `<li><span>${recording.chip(piece)}<small>${rank}</small></span>${below}</li>`;
  }

  function levelsOf(piece) {
    const halves = (each) => (recording.pieces[each].parts.length ? recording.pieces[each].parts : [each]);
    let levels = 1;
    for (let row = [piece], next; (next = row.flatMap(halves)).length > row.length && next.length <= MOST_LEAVES; row = next) levels++;
    return levels;
  }

  // As many levels as fit the box at a size that can be read.
  function drawTree() {
    if (shown === null) return;
    for (let levels = levelsOf(shown); levels; levels--) {
      box.innerHTML = `<ul class="bp-tree" ${recording.dir(shown)}>${branch(shown, levels)}</ul>`;
      const tree = box.firstChild;
      const zoom = Math.min(box.offsetWidth / (tree.offsetWidth + 20), box.offsetHeight / (tree.offsetHeight + 6));
      tree.style.zoom = Math.max(SMALLEST, Math.min(zoom, 1.25));
      if (zoom >= SMALLEST) return;
    }
  }

  function show(piece) {
    if (piece === shown) return;
    shown = piece;
    const { id, bytes, parts } = recording.pieces[piece];
    heading.textContent = parts.length ? _("Merge tree, with ranks") : _("A starting symbol");
    facts.innerHTML = id === null ? _("bytes <code>{bytes}</code>", { bytes }) : _("id <b>{id}</b> · bytes <code>{bytes}</code>", { id, bytes });
    facts.title = facts.textContent;
    drawTree();
  }

  function clear() {
    shown = null;
    heading.textContent = _("Merge tree");
    facts.textContent = "";
    box.innerHTML = `<p class="tb-note">${_("Point at any token to see its id, its bytes and the merges that built it.")}</p>`;
  }

  box.onclick = ({ target }) => target.closest(".tb-chip") && show(Number(target.closest(".tb-chip").dataset.piece));
  new ResizeObserver(drawTree).observe(box, { box: "border-box" });
  return { element, show, clear };
};
