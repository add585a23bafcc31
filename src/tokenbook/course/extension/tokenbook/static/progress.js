// The index: beside each link to a lesson or to exercises, how far the reader has come.
import { listing, readJson } from "./language.js";
import { ANSWERS, exerciseProgress, lessonProgress } from "./reading.js";

const { button, element } = window.tokenbook;
const TABLE_LINK = /\[([^\]]+)\]\(([^)]+\.ipynb)\)/g;

export function showProgress(index, app, tracker) {
  const { panel, _ } = index;
  const { contents } = app.serviceManager;
  const rows = index.cells().flatMap((cell) => cell.source.split("\n")).filter((line) => line.startsWith("|"));
  const links = rows.flatMap((row) => [...row.matchAll(TABLE_LINK)].map(([, label, target], place) => ({
    row: row.match(/\[([^\]]+)\]/)[1], place, label,
    path: contents.resolvePath(panel.context.path, `../${target}`),
  })));
  let entries = [];

  async function read(path) {
    const open = tracker.find(({ context }) => context.path === path && context.isReady);
    return open ? open.model.toJSON() : readJson(contents, path);
  }

  // A notebook that the reader wrote in may have a newer edition beside it. Work in either counts.
  async function entryFor(link, listings) {
    const folder = contents.resolvePath(link.path, "..");
    const files = (await (listings[folder] ??= listing(contents, folder))).map((file) => file.path);
    const newer = files.filter((path) => path.startsWith(link.path.replace(/\.ipynb$/, "-updated"))).sort();
    const editions = await Promise.all([link.path, ...newer].map(async (path) => ({ path, ...describe(await read(path), _) })));
    return { ...link, ...editions.reduce((best, one) => (one.rank > best.rank ? one : best)), newer: newer.at(-1) };
  }

  async function update() {
    const listings = {};
    const found = await Promise.allSettled(links.map((link) => entryFor(link, listings))); // some may be gone
    if (panel.isDisposed) return;
    entries = found.flatMap(({ value }) => value ?? []);
    for (const mark of panel.node.querySelectorAll(".tb-progress")) mark.remove();
    annotate();
    if (!entries.length) return;
    // Go on from the furthest work, so that skipped exercises do not hold the reader back.
    const furthest = Math.max(0, entries.findLastIndex((entry) => entry.rank > 0));
    const next = [...entries.slice(furthest), ...entries].find((entry) => !entry.done);
    if (!next) return index.say(_("✓ You have finished the course."));
    const lesson = next.row;
    // Translators: {lesson} is a title, such as "4. Training BPE".
    const advice = next.place ? _("Next: the exercises of {lesson}", { lesson }) : _("Next: {lesson}", { lesson });
    // Translators: a button that opens the next lesson.
    index.say(advice, button(next.rank ? _("Continue") : _("Start"), () => open(next.path)));
  }

  const open = (path) => app.commands.execute("docmanager:open", { path });

  function annotate() {
    for (const row of panel.node.querySelectorAll(".jp-MarkdownCell tbody tr:not(:has(.tb-progress))")) {
      const anchors = row.querySelectorAll("a");
      for (const entry of entries.filter((one) => one.row === anchors[0]?.textContent)) {
        const newer = entry.newer ? button(_("newer edition"), () => open(entry.newer)) : "";
        const mark = element("small", { className: "tb-progress" }, entry.status, " ", newer);
        mark.classList.toggle("tb-done", entry.done);
        anchors[entry.place]?.after(mark);
      }
    }
  }

  new MutationObserver(annotate).observe(panel.content.node, { childList: true, subtree: true });
  tracker.currentChanged.connect((_, current) => current === panel && update(), panel);
  update();
}

// `rank` grows with the work done, and is 0 without any.
function describe({ cells, metadata }, _) {
  const { isLesson, started, done, score, section = _("the start"), at } = lessonProgress(cells, metadata[ANSWERS]);
  if (!isLesson) {
    const { passed, total, done } = exerciseProgress(cells);
    return { done, rank: passed, status: passed ? (done ? "✓ " : "") + _("{passed} of {total} passed", { passed, total }) : "" };
  }
  if (done) return { done, rank: Infinity, status: _("✓ done · quiz {right} of {total}", score) };
  return { done, rank: started ? at + 1 : 0, status: started ? _("stopped at “{section}”", { section }) : "" };
}
