// The top of the site, and the folder of this page's edition in it.
const { top = "./", folder = "" } = document.documentElement.dataset;
tokenbook.site = new URL(top, location);

// What a reader enters on a page is kept under one name in every edition.
tokenbook.storageKey = (path) => {
  const { pathname } = tokenbook.site;
  return `tokenbook ${pathname}${path.slice(pathname.length + folder.length)}`;
};

// The editions have the same anchors, so the switch keeps a section, a search or a shared example.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.(".languages a");
  if (link) Object.assign(link, { search: location.search, hash: location.hash });
});

// On a narrow screen the contents cover the text, so fold them once the reader has chosen.
document.addEventListener("click", (event) => {
  event.target.closest?.(".topbar nav a")?.closest("details").removeAttribute("open");
});

// Opened straight from a folder, the pages can be read, but a browser runs no Python for them.
document.addEventListener("click", (event) => {
  if (location.protocol !== "file:" || !event.target.closest?.("a[href*='run/lab/']")) return;
  event.preventDefault();
  alert(tokenbook._("To run the notebooks, open this site from a web server. In its folder: {command}", { command: "python -m http.server" }));
});
