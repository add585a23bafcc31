// A live view dies with its kernel. Put its last picture in its place, with the way to wake it.
import { text } from "./reading.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const PICTURES = "tokenbook_pictures"; // in the notebook's metadata, by widget

const { button, element } = window.tokenbook;
const notice = (_) => element(
  "p", { className: "tb-asleep" },
  element("b", {}, _("This view is asleep.")), " ",
  _("This is its last picture. To wake it, run the notebook down to here."), " ", button(_("Wake it")),
).outerHTML;

export function watchViews(lesson) {
  const { model, context, sessionContext: session, node } = lesson.panel;
  const pictures = { ...model.getMetadata(PICTURES) };

  function liveViews() {
    return [...model.cells].flatMap(({ outputs }) =>
      Array.from({ length: outputs?.length ?? 0 }, (_, index) => {
        const { data } = outputs.get(index);
        return { outputs, index, data, id: data[WIDGET]?.model_id };
      }).filter(({ id, data }) => id && text(data["text/html"]).includes("tb-example")));
  }

  async function putToSleep(isDead) {
    await lesson.worded;
    if (lesson.panel.isDisposed) return;
    for (const { outputs, index, data, id } of liveViews().filter((view) => isDead(view.id))) {
      const picture = notice(lesson._) + (pictures[id] ?? text(data["text/html"]));
      const asleep = { "text/html": picture, "text/plain": data["text/plain"] };
      outputs.set(index, { output_type: "display_data", data: asleep, metadata: {} });
    }
  }

  // After a reload of the page the kernel may be the old one, with its views alive: ask it.
  async function checkKernel() {
    const before = new Set(liveViews().map((view) => view.id));
    if (!before.size) return;
    const reply = await session.session?.kernel?.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => {});
    putToSleep((id) => before.has(id) && !reply?.content.comms?.[id]);
  }

  function kernelLost() {
    putToSleep(() => true);
    lesson.kernelLost();
  }

  session.ready.then(checkKernel);
  session.kernelChanged.connect((_, { oldValue }) => oldValue && !lesson.panel.isDisposed && kernelLost(), lesson.panel);
  session.statusChanged.connect((_, status) => /restarting|dead/.test(status) && kernelLost(), lesson.panel);

  // The output holds the view's first picture. Later ones come as messages: see live.py.
  session.iopubMessage.connect((_, { content }) => {
    const picture = content.data?.content?.tokenbook_picture;
    if (!picture) return;
    pictures[content.comm_id] = picture;
    model.dirty = true;
    lesson.saveSoon();
  }, lesson.panel);
  context.saveState.connect((_, state) => {
    if (state !== "started") return;
    const shown = liveViews().filter(({ id }) => pictures[id]).map(({ id }) => [id, pictures[id]]);
    if (shown.length) model.setMetadata(PICTURES, Object.fromEntries(shown));
    else model.deleteMetadata(PICTURES);
  }, lesson.panel);

  node.addEventListener("click", ({ target }) => {
    if (target.matches(".tb-asleep button")) {
      lesson.runThrough(lesson.notebook.widgets.find((cell) => cell.node.contains(target)));
    }
  });
}
