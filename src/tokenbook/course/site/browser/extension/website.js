// What JupyterLite adds for the website: the bar about the reader's work, and links to a live view.
import { PAGES } from "./editions.js";
import { Work, editionOf, saveAsTyped } from "./work.js";

const SITE = new URL("../../../", import.meta.url);
const link = new URLSearchParams(location.search); // JupyterLite soon rewrites the address
const TOP = Object.keys(PAGES).find((edition) => PAGES[edition] === "");
const EDITION = link.has("path") ? editionOf(link.get("path")) : TOP;
const INDEX = `${EDITION}notebooks/00_index.ipynb`;

export const plugin = (lab) => ({
  id: "tokenbook-site:website",
  autoStart: true,
  requires: [lab.IDocumentManager, lab.INotebookTracker],
  // No notebook is opened until this is done.
  async activate(app, documents, tracker) {
    const { element, speaking, wordsFor } = window.tokenbook;
    const { contents, sessions } = app.serviceManager;
    giveEachNotebookItsKernel(sessions);
    // On a first visit this makes a table in the browser's database, and a read at that time would fail.
    await contents.listCheckpoints(INDEX).catch(() => {});
    const { _ } = speaking(await wordsFor(contents, INDEX));
    const work = new Work(app, documents, new URL("run/files/", SITE), EDITION, _);
    const href = new URL("website.css", import.meta.url); // first, because the bar is measured once
    await new Promise((onload) => document.head.append(element("link", { rel: "stylesheet", href, onload, onerror: onload })));
    app.shell.add(Object.assign(new lab.Widget({ node: bar(work, lab) }), { id: "tb-work" }), "header");
    tracker.widgetAdded.connect(async (_tracker, { context }) => {
      await context.ready;
      saveAsTyped(context);
      if (await work.isSaved(context.path)) return; // they have been here before
      for (const path of await work.inOtherLanguages(context.path)) {
        offer(path, _("Your work on this notebook in another language is in {path}.", { path }));
      }
    });
    app.restored.then(() => openFirst(app, tracker));
    contents.fileChanged.connect((_contents, { newValue: file }) => file && file.type !== "directory" && work.keepFolders(file.path));
    contents.fileChanged.connect(function keep() {
      contents.fileChanged.disconnect(keep);
      navigator.storage?.persist(); // or the browser may clear it when the disk is full
    });
    for (const path of await work.update()) {
      offer(path, _("There is a new edition, {path}. Your own is as you left it.", { path }));
    }

    function offer(path, message) {
      const open = { label: _("Open it"), callback: () => documents.openOrReveal(path) };
      lab.Notification.info(message, { autoClose: false, actions: [open] });
    }
  },
});

// JupyterLite takes two sessions of one name for the same, and a lesson has its exercises' name.
// So start each under its path, which is unique. JupyterLab names it properly afterwards.
function giveEachNotebookItsKernel(sessions) {
  const start = sessions.startNew.bind(sessions);
  sessions.startNew = async (model, options) => {
    const session = await start({ ...model, name: model.path }, options);
    nameTheNotebook(session);
    session.kernelChanged.connect(() => nameTheNotebook(session));
    return session;
  };
}

// A Jupyter server tells a kernel its notebook, and so its language. Here each request does: see in_kernel.py.
function nameTheNotebook(session) {
  const { kernel } = session;
  if (!kernel) return;
  const execute = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, dispose, metadata) => execute(content, dispose, { ...metadata, notebook: session.path });
}

function bar(work, { showDialog, showErrorMessage, Dialog }) {
  const { button, element } = window.tokenbook;
  const { _ } = work;
  const picker = element("input", { type: "file", accept: ".zip,.ipynb", hidden: true });
  picker.onchange = async () => {
    try {
      const places = await work.bringBack(picker.files[0]);
      const body = _("Now in this browser: {files}. Nothing that you wrote here was replaced.", { files: places.join(", ") });
      showDialog({ title: _("Your work is back"), body, buttons: [Dialog.okButton()] });
    } catch (error) {
      showErrorMessage(_("That could not be brought back"), error.message);
    }
    picker.value = "";
  };
  async function download() {
    try {
      const href = URL.createObjectURL(await work.packed());
      element("a", { href, download: "tokenbook-work.zip" }).click();
    } catch (error) {
      showErrorMessage(_("Nothing was downloaded"), error.message);
    }
  }
  return element(
    "div", {},
    element("a", { href: new URL(`${PAGES[EDITION] ?? ""}index.html`, SITE) }, "tokenbook"),
    element("span", {}, _("Your work lives in this browser only.")),
    button(_("Download my work"), download),
    button(_("Bring work back"), () => picker.click()),
    picker,
  );
}

async function openFirst(app, tracker) {
  const path = link.get("path") ?? (tracker.size ? null : INDEX);
  if (!path) return;
  const panel = await app.commands.execute("docmanager:open", { path });
  app.shell.collapseLeft();
  if (!link.has("cell")) return;
  const address = new URL(location);
  address.searchParams.delete("cell");
  history.replaceState(history.state, "", address);
  await Promise.all([panel.revealed, panel.sessionContext.ready]);
  const lesson = window.tokenbook.memoryOf(panel.node);
  const at = lesson.cells().findIndex((cell) => cell.id === link.get("cell"));
  if (at >= lesson.open) lesson.write({ whole: true }); // the reader has come this far on the page
  if (at >= 0) lesson.resume(at);
}
