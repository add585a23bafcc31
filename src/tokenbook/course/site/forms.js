// <tb-form> asks Python, in a worker, for a new picture whenever one of its controls changes.
// A link keeps the settings after its #, which a browser never sends to a server.
const { _ } = tokenbook;

customElements.define("tb-form", class extends HTMLElement {
  heads = new Set(); // the styles and scripts that pictures have brought

  async connectedCallback() {
    await window.tokenbook.parsed;
    const { form, share } = Object.assign(this, {
      form: this.querySelector("form"), share: this.querySelector(".share"), picture: this.querySelector(".picture"),
      bar: this.querySelector("progress"), status: this.querySelector("[role=status] span"),
    });
    if (location.protocol === "file:") return this.say(_("To type here, open this site from a web server."), false);
    if (matchMedia("(max-width: 40rem)").matches) form.querySelector("details")?.removeAttribute("open");
    this.key = `${tokenbook.storageKey(share.pathname)} form`;
    this.example = this.fragment();
    form.oninput = () => this.changed();
    form.onsubmit = (event) => event.preventDefault();
    form.onclick = ({ target }) => {
      if (!target.matches("button")) return;
      form.text.value = target.value;
      this.changed();
    };
    share.onclick = (event) => this.copyLink(event);
    addEventListener("hashchange", () => this.followLink() && this.ask());
    try { if (!this.followLink()) this.restore(localStorage.getItem(this.key) ?? this.example); } catch {}
    // Far down a lesson, Python is loaded only for a reader who gets there.
    new IntersectionObserver((seen, observer) => {
      if (!seen.at(-1).intersectionRect.height) return; // out of sight, or held back
      observer.disconnect();
      this.ask();
    }, { threshold: [0, 0.01] }).observe(this);
  }

  fragment() {
    return String(new URLSearchParams(new FormData(this.form)));
  }

  restore(fragment) {
    const given = new URLSearchParams(fragment);
    const onlyText = [...given.keys()].every((name) => name === "text"); // a link written by hand
    for (const field of onlyText ? [this.form.text] : this.form.querySelectorAll("[name]")) {
      if (field.type === "checkbox") field.checked = given.getAll(field.name).includes(field.value);
      else if (given.has(field.name)) field.value = given.get(field.name);
    }
    this.share.hash = this.fragment();
  }

  followLink() {
    const isOurs = new URLSearchParams(location.hash.slice(1)).has("text");
    if (isOurs) this.restore(location.hash.slice(1));
    return isOurs;
  }

  async copyLink(event) {
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(this.share.href);
      this.say(_("Link copied. Your text is in the link, and is sent to no server."), false);
    } catch { // a page without HTTPS has no clipboard
      prompt(_("Copy this link:"), this.share.href);
    }
  }

  changed() {
    this.share.hash = this.fragment();
    if (location.hash.includes("text=")) history.replaceState(null, "", location.pathname); // or a reload would undo this
    try { localStorage.setItem(this.key, this.fragment()); } catch {} // storage may be turned off
    this.ask();
  }

  question() {
    const settings = {};
    for (const { name, type, value, checked } of this.form.querySelectorAll("[name]")) {
      if (name === "names") (settings.names ??= []).push(...(checked ? [value] : []));
      else settings[name] = type === "checkbox" ? checked : type === "number" ? Math.round(value) : value;
    }
    return JSON.stringify([this.dataset.view, { ...settings, language: this.dataset.language }]);
  }

  // One question at a time. Whatever is typed meanwhile is asked together.
  ask() {
    const { value, dataset: { limit } } = this.form.text;
    this.classList.toggle("outdated", this.fragment() !== (this.shown ?? this.example));
    if (value.length > limit && [...value].length > limit) {
      return this.say(tokenbook.ngettext(
        "This box takes up to {n:,} character. Try a shorter text.",
        "This box takes up to {n:,} characters. Try a shorter text.", Number(limit),
      ), false);
    }
    if (this.asked) return;
    this.asked = this.fragment();
    this.worker ??= Object.assign(new Worker(new URL("python/page_worker.js", tokenbook.site), { type: "module" }), {
      onmessage: ({ data }) => this.hear(data),
      onerror: () => this.hear({ failed: _("Python did not load.") }),
    });
    this.worker.postMessage(this.question());
  }

  hear({ loading, waiting, failed, head, body, parts }) {
    if (loading) return this.say(_("Loading {name}…", { name: loading }), true);
    if (waiting) return this.say(waiting, true);
    const asked = this.asked;
    this.asked = undefined;
    if (failed) {
      this.worker.terminate();
      this.worker = undefined;
      return this.say(`${failed} ${_("Check your connection. Any change tries again.")}`, false);
    }
    if (!this.heads.has(head)) this.picture.before(document.createRange().createContextualFragment(head));
    this.heads.add(head);
    // A player that shows this already may be playing.
    if (asked !== (this.shown ?? this.example)) this.picture.innerHTML = body;
    this.shown = asked;
    if (this.form.number) Object.assign(this.form.number, { max: parts }).parentElement.hidden = parts < 2;
    this.say("", false);
    this.classList.remove("outdated");
    if (asked !== this.fragment()) this.ask();
  }

  say(message, busy) {
    this.status.textContent = message;
    this.bar.hidden = !busy;
  }
});
