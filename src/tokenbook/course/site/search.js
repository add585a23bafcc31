// Lists the sections that hold every word, as the reader types. Case and accents are ignored.
const MOST = 40;
const fold = (text) => [...text].map((letter) => {
  const bare = letter.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  return bare.length === letter.length ? bare : letter; // so that positions stay the same
}).join("");

window.tokenbook.parsed.then(() => {
  const { _, element } = window.tokenbook;
  const [form, status, list] = ["form", "[role=status]", ".found"].map((part) => document.querySelector(`main ${part}`));
  const sections = JSON.parse(document.querySelector("#sections").textContent).map(([href, page, heading, text]) => (
    { href, page, heading, text, inHeading: fold(heading), inText: fold(text) }
  ));

  function score({ href, inHeading, inText }, words) {
    if (!words.every((word) => inHeading.includes(word) || inText.includes(word))) return 0;
    const phrase = words.join(" ");
    const mentions = Math.min(inText.split(phrase).length, 6);
    const points = mentions + 10 * inHeading.includes(phrase) + 20 * (inHeading === phrase);
    return href.includes("/") ? points / 3 : points; // lessons before exercises and docs
  }

  function entry({ href, page, heading, text, inText }, words) {
    const hit = [words.join(" "), ...words].find((each) => inText.includes(each)) ?? "";
    const [at, end] = [inText.indexOf(hit), inText.indexOf(hit) + hit.length];
    const before = at > 80 ? `…${text.slice(at - 80, at).replace(/^\S*/, "")}` : text.slice(0, at);
    const after = text.length > end + 140 ? `${text.slice(end, end + 140).replace(/\S*$/, "")}…` : text.slice(end);
    const title = element("a", { href }, heading === page ? page : `${page} › ${heading}`);
    return element("li", {}, title, element("p", {}, before, element("mark", {}, text.slice(at, end)), after));
  }

  function search() {
    const words = fold(form.q.value.normalize()).split(/\s+/).filter(Boolean);
    const found = sections.map((section) => [words.length && score(section, words), section]).filter(([points]) => points);
    found.sort(([one], [other]) => other - one);
    list.replaceChildren(...found.slice(0, MOST).map(([, section]) => entry(section, words)));
    const counts = { count: found.length, shown: MOST };
    const summary = found.length > MOST ? _("Found: {count}. These are the first {shown}.", counts) : _("Found: {count}.", counts);
    status.textContent = words.length ? summary : "";
    history.replaceState(null, "", `?${new URLSearchParams({ q: form.q.value })}`); // for the Back button
  }

  form.q.value = new URLSearchParams(location.search).get("q") ?? "";
  form.oninput = search;
  form.onsubmit = (event) => event.preventDefault();
  search();
});
