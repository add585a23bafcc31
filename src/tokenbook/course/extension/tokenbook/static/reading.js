// How far a reader has come, worked out from a notebook's cells and their answers alone.
// A cell is as in the file: { id, cell_type, source, metadata, execution_count, outputs }.
const { tokenbook } = window;

export const ANSWERS = "tokenbook_answers"; // in the notebook's metadata
export const text = (lines) => [lines ?? ""].flat().join("");
export const isCode = (cell) => cell.cell_type === "code" && text(cell.source).trim() !== "";

// The English of a translated cell. It is "" for a gloss, which belongs to the code above it.
export const englishOf = (cell) => cell.metadata?.tokenbook_translation?.english;

// The prediction that a cell ends with, if any: in English, by which its answer is kept.
export function questionOf(cell) {
  const quote = cell.cell_type === "markdown" && text(englishOf(cell) ?? cell.source).trim().match(/(?:^|\n)> \*\*Predict\.\*\*(.*(?:\n>.*)*)$/);
  return quote ? quote[1].replaceAll("\n>", "").trim() : undefined;
}

export function openPrediction(cells, answers) {
  const at = cells.map(questionOf).findIndex((question) => question && tokenbook.stopsAt(question, answers));
  return at < 0 ? Infinity : at;
}

// `at` is the cell to go on from: the first prediction, cell or quiz that is still waiting.
export function lessonProgress(cells, answers = {}) {
  const { predictions = {}, score } = answers;
  const quiz = cells.findIndex((cell) => isCode(cell) && text(cell.source).includes("views.quiz("));
  const unrun = cells.findIndex((cell) => isCode(cell) && !cell.execution_count);
  const read = answers.whole ? cells.findIndex((cell) => cell.id === answers.place) : -1;
  const at = Math.min(openPrediction(cells, answers), ...[unrun, quiz, read].filter((index) => index >= 0));
  const headings = cells.slice(0, at + 1)
    .filter((cell) => cell.cell_type === "markdown")
    .flatMap((cell) => [...text(cell.source).matchAll(/^## (.+)/gm)]);
  // Not by the outputs: a published notebook has been run too, but not by this reader.
  const started = Object.keys(predictions).length > 0 || Boolean(answers.started || score);
  return {
    isLesson: quiz >= 0, at, started, score,
    done: Boolean(score) && score.answered === score.total,
    section: headings.at(-1)?.[1].replace(/[*`]/g, ""),
  };
}

export function exerciseProgress(cells) {
  const checks = cells.filter((cell) => isCode(cell) && /^check\(/m.test(text(cell.source)));
  const passed = checks.filter((cell) => cell.outputs.some((output) => text(output.data?.["text/plain"]).startsWith("✓")));
  return { passed: passed.length, total: checks.length, done: passed.length === checks.length };
}
