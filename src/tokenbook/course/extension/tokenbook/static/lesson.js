// An open notebook: it stops at each prediction, and a banner says where to go on.
import { ANSWERS, englishOf, isCode, lessonProgress, openPrediction, questionOf } from "./reading.js";

const { button, element, predictionBox } = window.tokenbook;
const SAVE_AFTER = 1500; // milliseconds without a new answer

export class Lesson {
  ran = new WeakSet(); // the cells that this kernel has run
  boxes = new WeakMap();
  open = Infinity; // the prediction that the lesson stops at
  held = Infinity; // the first cell that is out of sight
  input = null; // the box that keeps the cursor until the reader does something

  // Cells are held back at once. All that is said waits for `words`, a promise of the copy's language.
  constructor(panel, lab, words) {
    Object.assign(this, { panel, lab, notebook: panel.content });
    this.worded = words.then((found) => {
      this._ = window.tokenbook.speaking(found)._;
      this.refresh();
    });
    this.ofCourse = this.cells().some((cell) => cell.source.includes("tokenbook"));
    if (!this.ofCourse) return;

    this.banner = new lab.Widget({ node: element("div", { className: "tb-banner" }) });
    this.banner.hide();
    panel.contentHeader.addWidget(this.banner);
    const { NotebookActions: actions } = lab;
    // With the panel as the receiver, these connections end when it closes.
    actions.executed.connect((_, { notebook, cell, success }) => {
      if (notebook !== this.notebook || cell.model.type !== "code") return;
      if (success) this.ran.add(cell.model);
      if (this.progress().isLesson && !this.read().started) this.write({ started: true });
      this.refresh();
    }, panel);
    panel.model.cells.changed.connect(() => requestAnimationFrame(() => this.refresh()), panel);
    this.notebook.activeCellChanged.connect(() => requestAnimationFrame(() => this.stayInSight()), panel);
    panel.node.addEventListener("scrollend", () => this.notePlace(), true);
    // JupyterLab focuses the active cell in its own time, which may be after `goTo` has chosen the box in it.
    panel.node.addEventListener("focusin", ({ target }) => {
      if (target === this.input?.closest(".jp-Cell")) this.input.focus({ preventScroll: true });
    });
    for (const type of ["keydown", "pointerdown"]) panel.node.addEventListener(type, () => { this.input = null; }, true);
    this.refresh();
  }

  cells() {
    return [...this.panel.model.cells].map((cell) => ({
      id: cell.id, cell_type: cell.type, source: cell.sharedModel.getSource(), execution_count: cell.executionCount,
      metadata: { tokenbook_translation: cell.getMetadata("tokenbook_translation") },
    }));
  }

  progress() {
    return lessonProgress(this.cells(), this.read());
  }

  read() {
    return this.panel.model.getMetadata(ANSWERS) ?? {};
  }

  write(changes) {
    this.panel.model.setMetadata(ANSWERS, { ...this.read(), ...changes });
    this.refresh();
    this.saveSoon();
  }

  saveSoon() {
    const { context } = this.panel;
    clearTimeout(this.timer);
    if (!this.ofCourse || !context.contentsModel.writable) return;
    // JupyterLab itself tells the reader if a save fails.
    this.timer = setTimeout(() => this.panel.isDisposed || context.save().catch(() => {}), SAVE_AFTER);
  }

  // Where no prediction stops the reader, only the screen tells how far they have come.
  notePlace() {
    const { left, top, width, height } = this.notebook.node.getBoundingClientRect();
    const middle = document.elementFromPoint(left + width / 2, top + height / 2);
    const place = this.notebook.widgets.find((cell) => cell.node.contains(middle))?.model.id;
    if (!place || !this.read().whole) return;
    this.panel.model.setMetadata(ANSWERS, { ...this.read(), place });
    this.refresh();
  }

  kernelLost() {
    this.ran = new WeakSet();
    this.refresh();
  }

  refresh() {
    if (!this.ofCourse || this.panel.isDisposed) return;
    const cells = this.cells();
    this.open = openPrediction(cells, this.read());
    this.held = afterCode(cells, this.open);
    this.notebook.widgets.forEach((cell, index) => {
      cell.toggleClass("tb-result-held", index > this.open);
      cell.toggleClass("tb-held", index >= this.held);
      this.ask(cell, questionOf(cells[index]));
    });
    if (this._ && this.progress().isLesson) this.advise();
  }

  async ask(cell, question) {
    await Promise.all([cell.ready, this.worded]); // a cell far from the screen has no parts yet
    let box = this.boxes.get(cell);
    if (box?.question !== question) {
      box?.remove();
      const shown = cell.model?.sharedModel.getSource().split(/^> \*\*.+?\*\*/m).at(-1).trim();
      box = question && Object.assign(predictionBox(question, shown, this, () => this.runResult(cell)), { question });
      this.boxes.set(cell, box);
      if (box) cell.node.append(keepEvents(box));
    }
    box?.refresh();
  }

  advise() {
    const { _ } = this;
    // Translators: stands for {section}, a lesson's heading, before the first heading.
    const { at, started, done, score, section = _("the start") } = this.progress();
    const first = this.notebook.widgets[this.cells().findIndex(isCode)];
    const running = this.ran.has(first.model);
    if (done) {
      this.say(_("✓ Lesson done: {right} of {total} quiz answers right at the first try.", score));
    } else if (running) {
      this.say(_("You have reached “{section}”. Shift+Enter runs the next cell.", { section }), button(_("Go there"), () => this.goTo(at)));
    } else if (started) {
      this.say(_("You stopped at “{section}”.", { section }), button(_("Continue"), () => this.resume(at)));
    } else {
      const all = () => this.runThrough(this.notebook.widgets.at(-1));
      this.say(_("Run the cells one by one with Shift+Enter, or all at once. No answer is given away."), button(_("Run the lesson"), all));
    }
  }

  say(message, action = "") {
    this.banner.node.replaceChildren(element("span", { title: message }, message), action);
    this.banner.show();
    this.panel.layout.constructor.setSizeBasis(this.panel.contentHeader, 42);
  }

  // Runs whatever this kernel has not run yet, down to `last`.
  async runThrough(last) {
    await this.panel.sessionContext.ready; // before that, JupyterLab would silently run nothing
    const { widgets } = this.notebook;
    const waiting = widgets.slice(0, widgets.indexOf(last) + 1)
      .filter(({ model }) => model.type === "code" && !this.ran.has(model) && model.executionState !== "running");
    return this.lab.NotebookActions.runCells(this.notebook, waiting, this.panel.sessionContext);
  }

  async runResult(question) {
    const last = afterCode(this.cells(), this.notebook.widgets.indexOf(question)) - 1;
    await this.runThrough(this.notebook.widgets[last]);
    this.saveSoon();
  }

  async resume(at) {
    this.goTo(at);
    await this.runThrough(this.notebook.widgets[at]);
    this.goTo(at); // the outputs above have moved it
  }

  async goTo(index) {
    this.notebook.activeCellIndex = index;
    // It fails if JupyterLab starts a scroll of its own.
    await this.notebook.scrollToItem(index, index === this.open ? "end" : "center").catch(() => {});
    const cell = this.notebook.widgets[index];
    await this.ask(cell, questionOf(this.cells()[index])); // its box may not be there yet
    const { node } = cell;
    this.input = node.querySelector(".tb-prediction form:not([hidden]) input");
    (this.input ?? node).focus({ preventScroll: true });
    this.input?.scrollIntoView({ block: "center" });
  }

  // Shift+Enter, Run All and the table of contents all lead to cells that are held back.
  stayInSight() {
    if (!this.panel.isDisposed && this.notebook.activeCellIndex >= this.held) this.goTo(this.open);
  }
}

// The first cell after `index` that is neither code nor its gloss.
function afterCode(cells, index) {
  const at = cells.findIndex((cell, later) => later > index && cell.cell_type !== "code" && englishOf(cell) !== "");
  return at < 0 ? cells.length : at;
}

// To JupyterLab, Enter or a double click in the box would edit the cell, and an X would cut it.
function keepEvents(box) {
  box.ondblclick = box.onmousedown = (event) => event.stopPropagation();
  box.onkeydown = (event) => {
    if (!event.target.form) return; // once it is answered, Shift+Enter goes on as usual
    event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return box;
}
