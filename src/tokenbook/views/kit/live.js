// <tb-accessible> mends the live view around it: ipywidgets tells a screen reader neither
// a slider's name nor its value.
if (customElements.get("tb-accessible")) return;

function nameSliders(view) {
  for (const handle of view.querySelectorAll(".noUi-handle")) {
    const slider = handle.closest(".widget-slider");
    const name = slider.querySelector(".widget-label").textContent;
    const value = slider.querySelector(".widget-readout").textContent;
    handle.setAttribute("aria-label", name);
    handle.setAttribute("aria-valuetext", value);
    const box = slider.closest(".tb-slider")?.querySelector("input");
    // Translators: the box in which the value of the slider {name} can be typed.
    box?.setAttribute("aria-label", tokenbook._("{name}, typed", { name }));
    if (box && handle.matches(".noUi-active")) box.value = value; // while it is being dragged
  }
}

customElements.define("tb-accessible", class extends HTMLElement {
  connectedCallback() {
    const view = this.closest(".widget-vbox"); // our own classes are only added later
    this.observer = new MutationObserver(() => nameSliders(view));
    this.observer.observe(view, { childList: true, subtree: true, attributeFilter: ["class"] });
    nameSliders(view);
  }

  disconnectedCallback() {
    this.observer.disconnect();
  }
});
