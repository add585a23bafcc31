// What every player needs in front of a class: projector mode, and saving as one file.
const tokenbook = (window.tokenbook ??= {});

tokenbook.tool = (label, title, onclick) => (
  Object.assign(document.createElement("button"), { type: "button", textContent: label, title, onclick })
);

function projector(host) {
  const isOn = () => host.classList.contains("tb-projecting");
  const button = tokenbook.tool(tokenbook._("Projector"), tokenbook._("Large type on the full screen (F)"), () => {
    turn(!isOn());
    // A page may forbid the full screen. The type is large all the same.
    if (isOn()) host.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === host) document.exitFullscreen();
  });

  function turn(on) {
    host.classList.toggle("tb-projecting", on);
    button.setAttribute("aria-pressed", on);
  }

  host.addEventListener("fullscreenchange", () => turn(document.fullscreenElement === host));
  turn(false);
  return button;
}

// Html.head names each style sheet, and keeps each script in `tokenbook.scripts`.
function assetsOf(host) {
  const sheets = host.getRootNode().querySelectorAll("style[data-asset]");
  const styles = new Map([...sheets].map((sheet) => [sheet.dataset.asset, sheet.outerHTML]));
  const scripts = host.dataset.scripts.split(" ").map((name) => (
    `(((window.tokenbook ??= {}).scripts ??= {})["${name}"] = ${tokenbook.scripts[name]})();`
  ));
  return { styles: [...styles.values()].join(""), scripts: scripts.join("\n") };
}

function save(host, markup) {
  const name = host.getAttribute("aria-label");
  const { styles, scripts } = assetsOf(host);
  const page = document.implementation.createHTMLDocument(name);
  page.documentElement.lang = tokenbook.words.language.replace("_", "-");
  page.head.insertAdjacentHTML(
    "afterbegin", `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">${styles}`,
  );
  page.head.appendChild(page.createElement("script")).textContent = scripts;
  page.body.className = "tb-page";
  page.body.innerHTML = `<div class="tb">${markup}</div>`;

  const file = new Blob(["<!doctype html>", page.documentElement.outerHTML], { type: "text/html" });
  const download = `${name.toLowerCase().replaceAll(" ", "-")}.html`;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The two buttons, and their key. `markup()` is the player as Python wrote it, for the saved file.
tokenbook.presenting = (host, markup) => {
  const element = Object.assign(document.createElement("div"), { className: "tb-tools" });
  const project = projector(host);
  const title = tokenbook._("Save this player as one HTML file");
  element.append(project, tokenbook.tool(tokenbook._("Save"), title, () => save(host, markup())));
  return { element, keys: { f: () => project.click() } };
};
