// A reader's predictions and quiz answers, in JupyterLab and on the website alike.
// Each of those supplies `tokenbook.memoryOf(element)`, with `_` to translate, and `read()` and `write(changes)` of
//   { predictions: { question: answer }, whole: false, quiz: { question: [option] }, score }
const { tokenbook } = window;

tokenbook.element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};
const { element } = tokenbook;

tokenbook.button = (text, onclick) => element("button", { type: "button", onclick }, text);

// Whether the lesson stops at this question. A skipped one has the answer "".
tokenbook.stopsAt = (question, { predictions = {}, whole }) => !whole && !(question in predictions);

// The box under a question, which is known by its English and `shown` in the reader's language.
// `answered` is called once the result may show.
tokenbook.predictionBox = (question, shown, memory, answered = () => {}) => {
  const { _ } = memory;
  const input = element("input", { required: true, autocomplete: "off", dir: "auto" });
  input.setAttribute("aria-description", shown);
  const whole = tokenbook.button("", () => memory.write({ whole: !memory.read().whole }));
  const form = element(
    "form", {},
    element("label", {}, _("Your prediction"), input),
    element("button", {}, _("Show the result")),
    tokenbook.button(_("Skip"), () => commit("")),
    element("small", {}, _("The lesson goes on from here. A wrong guess is as useful as a right one."), " ", whole),
  );
  const said = element("p", { tabIndex: -1 });
  const box = element("div", { className: "tb-prediction mathjax_ignore" }, form, said);

  function commit(answer) {
    memory.write({ predictions: { ...memory.read().predictions, [question]: answer } });
    said.focus({ preventScroll: true }); // the form is gone, and a screen reader reads on from here
    answered();
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    commit(input.value.trim());
  };
  box.refresh = () => {
    const state = memory.read();
    const answer = state.predictions?.[question];
    form.hidden = answer !== undefined;
    said.hidden = !form.hidden;
    const [before, after] = _("You predicted: {answer}").split("{answer}");
    said.replaceChildren(...(answer ? [before, element("bdi", {}, answer), after] : [_("Skipped.")]));
    whole.textContent = state.whole ? _("Stop at each prediction") : _("Show the whole lesson");
  };
  box.refresh();
  return box;
};

// Opens the options that were chosen before. Only the first choice counts towards the score.
customElements.define("tb-quiz", class extends HTMLElement {
  async connectedCallback() {
    await tokenbook.parsed; // on the website, the questions are not there yet
    const memory = tokenbook.memoryOf(this);
    if (!memory) return;
    const questions = [...this.querySelectorAll("section")].map((section) => ({
      // A translation names its English, by which the answers are kept.
      ask: section.dataset.key ?? section.querySelector("p").textContent,
      options: new Map([...section.querySelectorAll("details")].map((o) => [o.dataset.key ?? o.firstChild.textContent, o])),
    }));
    for (const { ask, options } of questions) {
      for (const [text, option] of options) {
        option.open = memory.read().quiz?.[ask]?.includes(text);
        option.ontoggle = () => option.open && choose(ask, text);
      }
    }

    function choose(ask, text) {
      const quiz = { ...memory.read().quiz };
      if (quiz[ask]?.includes(text)) return;
      quiz[ask] = [...(quiz[ask] ?? []), text];
      const firsts = questions.map(({ ask, options }) => options.get(quiz[ask]?.[0])).filter(Boolean);
      const right = firsts.filter((option) => option.matches(".tb-right")).length;
      memory.write({ quiz, score: { right, answered: firsts.length, total: questions.length } });
    }
  }
});
