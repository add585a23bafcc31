// What JupyterLab adds to a notebook that uses tokenbook. Other notebooks are left alone.
import "./words.js";
import "./answers.js";
import "./language.js";
import { Lesson } from "./lesson.js";
import { showProgress } from "./progress.js";
import { englishOf } from "./reading.js";
import { watchViews } from "./sleep.js";

const { tokenbook } = window;

export const plugin = (lab) => ({
  id: "tokenbook:course",
  autoStart: true,
  requires: [lab.INotebookTracker],
  activate(app, tracker) {
    const lessons = new WeakMap();
    tokenbook.memoryOf = (element) => lessons.get(tracker.find((panel) => panel.node.contains(element)));

    tracker.widgetAdded.connect(async (_tracker, panel) => {
      const words = tokenbook.wordsFor(app.serviceManager.contents, panel.context.path);
      await panel.context.ready;
      const lesson = new Lesson(panel, lab, words);
      lessons.set(panel, lesson);
      watchViews(lesson);
      await lesson.worded;
      if (panel.isDisposed) return;
      const { _ } = lesson;
      keepViewsInLanguage(lesson, await words, tracker);
      if (lesson.ofCourse && panel.context.path.endsWith("00_index.ipynb")) showProgress(lesson, app, tracker);

      // A lesson and its exercises have one file name. To change the label would rename the file.
      const kind = { exercises: _("Exercises:"), solutions: _("Solutions:") }[panel.context.localPath.split("/").at(-2)];
      if (lesson.ofCourse && kind) labelTab(panel.title, kind);

      // A widget's text box keeps every key from JupyterLab.
      panel.node.addEventListener("keydown", (event) => {
        const save = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.keyCode === 83;
        if (!save || !event.target.closest(".tb-live, .tb-prediction")) return;
        event.preventDefault();
        event.stopPropagation();
        app.commands.execute("docmanager:save");
      }, true);
    });
  },
});

// All the views of a window speak one language: that of the notebook in front. In a translated
// copy, a lesson that has no translation is English.
function keepViewsInLanguage(lesson, words, tracker) {
  const isEnglish = !words || (lesson.progress().isLesson && !lesson.cells().some(englishOf));
  const choose = () => tracker.currentWidget === lesson.panel && tokenbook.learn(isEnglish ? { language: "en" } : words);
  tracker.currentChanged.connect(choose, lesson.panel);
  choose();
}

function labelTab(title, kind) {
  title.dataset = { ...title.dataset, tokenbook: kind };
  const rule = `[data-tokenbook="${CSS.escape(kind)}"] .lm-TabBar-tabLabel::before { content: "${CSS.escape(`${kind} `)}"; font-weight: 600; }`;
  document.head.append(tokenbook.element("style", {}, rule));
}
