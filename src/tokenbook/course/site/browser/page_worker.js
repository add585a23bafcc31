// Python for a page's live view, off the page's own thread. See in_page.py.
import { loadPyodide, version } from "./pyodide.js";

const STANDARD = "import configparser, difflib, hashlib, html, importlib.resources, tomllib, urllib.parse, uuid";
const tell = (waiting, loading) => postMessage({ waiting, loading }); // the page has its own words for `loading`

// Most of a start goes on compiling Python's own library, so a return visit takes up a copy of the
// memory instead. Pyodide calls this experimental: try it again when its pinned version changes.
async function python() {
  const cache = await self.caches?.open("tokenbook").catch(() => {}); // there is none without HTTPS
  const kept = await cache?.match("snapshot");
  if (kept?.headers.get("Version") === version) return loadPyodide({ _loadSnapshot: kept.arrayBuffer() });
  const pyodide = await loadPyodide({ _makeSnapshot: true });
  pyodide.runPython(STANDARD);
  cache?.put("snapshot", new Response(pyodide.makeMemorySnapshot(), { headers: { version } })).catch(() => {});
  return pyodide;
}

async function start() {
  tell("Loading Python…", "Python");
  await fetch("pyodide-lock.json", { cache: "no-cache" }); // an old one names wheels that are gone
  const pyodide = await python();
  tell("Loading tokenbook…", "tokenbook");
  await pyodide.loadPackage(["tokenbook", "regex", "platformdirs"]);
  return pyodide.pyimport("in_page").Page(tell);
}

const page = start();
onmessage = async ({ data }) => {
  try {
    postMessage(JSON.parse((await page).answer(data)));
  } catch (error) {
    postMessage({ failed: String(error).trim().split("\n").at(-1) });
  }
};
