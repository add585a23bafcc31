// A reader's work. JupyterLite keeps each saved file in the browser, over the site's own copy.
import { strFromU8, strToU8, unzipSync, zipSync } from "./fflate.js";
import { FOLDERS, PAGES } from "./editions.js";

const FOLDER = "my-course/"; // the one folder in a download
const STAMP = "tokenbook_published"; // the checksum of a notebook as it was handed out: see lite.py
const MARKER = "tokenbook-language.json";
const MOST_BYTES = 200_000_000;

// The folder of the edition that a file is in: "de/", or "" for English.
export const editionOf = (path) => FOLDERS.find((folder) => folder && path.startsWith(folder)) ?? "";

// JupyterLab's autosave misses what is typed during a save, and takes two saves that overlap for a
// change by somebody else. So each change is saved, and each save waits for the one before.
export function saveAsTyped(context) {
  const save = context.save.bind(context);
  let timer;
  let last = Promise.resolve();
  context.save = () => {
    clearTimeout(timer);
    return (last = last.catch(() => {}).then(() => context.isDisposed || save()));
  };
  context.model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(context.save, 700);
  });
}

export class Work {
  // `edition` is the folder of the one that the reader came to, and `_` speaks its language.
  constructor(app, documents, published, edition, _) {
    Object.assign(this, { app, documents, published, edition, _, contents: app.serviceManager.contents });
  }

  // A saved file is found through its folders. Keep those too, in case the site drops their edition.
  async keepFolders(path) {
    const parts = path.split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      const folder = parts.slice(0, depth).join("/");
      if (!await this.isSaved(folder)) await this.contents.save(folder, { type: "directory", format: "json" });
    }
  }

  isSaved(path) {
    return this.contents.get(path).then(({ last_modified: date }) => Date.parse(date) > 0, () => false);
  }

  // Where the reader has written or answered in this notebook in other editions.
  async inOtherLanguages(path) {
    const name = path.slice(editionOf(path).length);
    const found = await Promise.all(FOLDERS.map((folder) => folder + name).map(async (other) => {
      const notebook = other !== path && await this.isSaved(other) && await this.read(other);
      return notebook && (writtenIn(notebook) || notebook.metadata.tokenbook_answers?.predictions) ? other : [];
    }));
    return found.flat();
  }

  // The paths of the files that were saved in this browser. The site's own are dated 1970.
  async saved(folder = "") {
    const { content } = await this.contents.get(folder, { content: true });
    const found = content.map(({ type, path, last_modified: date }) =>
      (type === "directory" ? this.saved(path) : Date.parse(date) > 0 ? path : []));
    return (await Promise.all(found)).flat();
  }

  // As in an installed copy: a notebook that was only run is replaced by its new edition, and
  // one that was written in gets that beside it. Returns the paths of those beside.
  async update() {
    const offered = [];
    const folders = Object.keys(PAGES).flatMap((edition) => [`${edition}notebooks`, `${edition}exercises`]);
    for (const path of (await Promise.all(folders.map((each) => this.saved(each)))).flat()) {
      const mine = path.endsWith(".ipynb") && await this.read(path);
      if (!mine?.metadata?.[STAMP]) continue;
      const latest = await fetch(new URL(path, this.published), { cache: "no-cache" }).then((r) => r.json()).catch(() => {});
      const edition = latest?.metadata[STAMP];
      if (!edition || [mine.metadata[STAMP], mine.metadata.tokenbook_offered].includes(edition)) continue;
      latest.metadata.tokenbook_answers = mine.metadata.tokenbook_answers;
      const place = await this.place(path, "-updated", (there) => !writtenIn(there));
      await this.write(place, latest);
      if (place === path) continue;
      await this.write(path, { ...mine, metadata: { ...mine.metadata, tokenbook_offered: edition } });
      offered.push(place);
    }
    return offered;
  }

  async packed() {
    await this.saveAll();
    const files = {};
    for (const path of await this.saved()) files[FOLDER + path] = await this.bytes(path);
    if (!Object.keys(files).length) throw new Error(this._("There is no work in this browser yet."));
    return new Blob([zipSync(files)], { type: "application/zip" });
  }

  // Nothing that was written here is replaced: the other version goes beside it.
  async bringBack(file) {
    const files = await unpacked(file, this);
    await this.saveAll();
    const saved = new Set(await this.saved());
    const places = [];
    for (const [path, content] of files) {
      const same = (there) => (content.cells ? written(there) === written(content) : String(there) === String(content));
      const place = !saved.has(path) ? path : await this.place(path, "-brought-back", (there) => same(there) || !writtenIn(there));
      const there = saved.has(place) && await this.read(place);
      if (content.cells && there) content.metadata.tokenbook_answers = answersOf(content, there);
      await this.write(place, content);
      await this.open().find((context) => context.path === place)?.revert();
      if (!place.includes("/.")) places.push(place);
    }
    return places;
  }

  // `path`, or else the first name beside it that is free or whose content `mayGo`.
  async place(path, suffix, mayGo) {
    for (let number = 0; ; number++) {
      const place = number ? path.replace(/(\.[^./]*)?$/, `${suffix}${number > 1 ? number : ""}$1`) : path;
      const taken = await this.contents.get(place).then(() => true, () => false);
      if (!taken || mayGo(await this.read(place))) return place;
    }
  }

  saveAll() {
    return Promise.all(this.open().filter(({ model, path }) => model.dirty || path.endsWith(".ipynb")).map((context) => context.save()));
  }

  open() {
    return [...this.app.shell.widgets("main")].flatMap((widget) => this.documents.contextForWidget(widget) ?? []);
  }

  async bytes(path) {
    const { content, format } = await this.contents.get(path, { content: true });
    if (format === "base64") return strToU8(atob(content), true);
    return strToU8(format === "json" ? JSON.stringify(content, null, 1) : content);
  }

  // A notebook's JSON, or any other file's bytes.
  async read(path) {
    return parsed(path, await this.bytes(path));
  }

  async write(path, content) {
    await this.keepFolders(path);
    const model = content.cells ? { format: "json", content } : { format: "base64", content: btoa(strFromU8(content, true)) };
    await this.contents.save(path, model);
  }
}

// Each file of a download with its path in the course, however it was packed again on the way.
async function unpacked(file, { edition, _ }) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const notebook = parsed(file.name, bytes);
  if (notebook.cells) return [[`${edition}${/^check\(/m.test(written(notebook)) ? "exercises" : "notebooks"}/${file.name}`, notebook]];
  let size = 0;
  let files = [];
  try {
    const filter = ({ name, originalSize }) => !/\/$|__MACOSX|\.DS_Store|\.\./.test(name) && (size += originalSize) < MOST_BYTES;
    files = Object.entries(unzipSync(bytes, { filter }));
  } catch {} // said below
  if (size >= MOST_BYTES) throw new Error(_("{file} holds over {size} MB.", { file: file.name, size: MOST_BYTES / 1e6 }));
  const inCourse = new RegExp(`^(|.*?/)(${FOLDERS.join("|")})(notebooks|exercises)/`);
  const top = files.map(([name]) => name.match(inCourse)).find(Boolean)?.[1] ?? FOLDER;
  // An installed copy in another language goes to that edition, and must not change the English one.
  const marker = files.find(([name]) => name === top + MARKER);
  const into = marker ? editionOf(`${strFromU8(marker[1]).match(/"language": *"(\w+)"/)?.[1]}/`) : "";
  files = files.filter((each) => each !== marker && each[0].startsWith(top));
  if (!files.length) throw new Error(_("{file} is neither a notebook nor a zip from “Download my work”.", { file: file.name }));
  return files.map(([name, content]) => [into + name.slice(top.length), parsed(name, content)]);
}

function parsed(name, bytes) {
  try {
    const notebook = name.toLowerCase().endsWith(".ipynb") && JSON.parse(strFromU8(bytes));
    if (Array.isArray(notebook.cells)) return { metadata: {}, ...notebook };
  } catch {} // a damaged notebook is kept as it is
  return bytes;
}

// The predictions and quiz answers of both. Where they differ, those of `preferred`.
function answersOf(other, preferred) {
  const [one, two] = [other, preferred].map(({ metadata }) => metadata.tokenbook_answers ?? {});
  const both = (key) => ({ ...one[key], ...two[key] });
  return { ...one, ...two, predictions: both("predictions"), quiz: both("quiz") };
}

// Shift+Enter on the last cell adds an empty one, which is nobody's writing.
const written = ({ cells = [] }) => cells.map(({ source }) => [source].flat().join("")).filter(Boolean).join("\0");
const writtenIn = (content) => !content.cells || crc32(written(content)) !== content.metadata[STAMP];

function crc32(text) {
  let sum = -1;
  for (const byte of strToU8(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}
