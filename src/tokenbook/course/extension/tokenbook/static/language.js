// The language of the copy that a notebook is in: see `locale.language_of`.
const { tokenbook } = window;
const MARKER = "tokenbook-language.json";

export async function readJson(contents, path) {
  const { content } = await contents.get(path, { type: "file", format: "text", content: true });
  return typeof content === "string" ? JSON.parse(content) : content;
}

export const listing = async (contents, folder) => (await contents.get(folder, { content: true })).content;

// What `tokenbook.speaking` takes. An English copy has no marker, and a damaged one counts as none.
tokenbook.wordsFor = async (contents, path) => {
  try {
    // To ask for a marker that is not there would put a warning in the learner's terminal.
    const folders = await Promise.all([1, 2].map((up) => listing(contents, path.split("/").slice(0, -up).join("/"))));
    const marker = folders.flat().find(({ name }) => name === MARKER);
    const words = marker && await readJson(contents, marker.path);
    if (words?.messages) return words;
  } catch {}
  return undefined;
};
