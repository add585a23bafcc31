// The kernel checks the limits. But some input is too large even to get there: a paste of
// megabytes stalls the page, and Jupyter drops the connection at a message of 10 MB.
const tokenbook = (window.tokenbook ??= {});
if (tokenbook.guardsLimits) return;
tokenbook.guardsLimits = true;

const MOST_BYTES = 9_000_000;

function refuse(event, control, message) {
  event.preventDefault();
  event.stopImmediatePropagation();
  const line = Object.assign(document.createElement("p"), { textContent: message, role: "alert" });
  line.className = "tb-problem tb-refusal";
  const output = control.closest(".tb-live").querySelector(".tb-output .tb");
  output.querySelector(".tb-refusal")?.remove();
  output.prepend(line);
}

document.addEventListener("paste", (event) => {
  const box = event.target.closest?.(".tb-live .tb-text-box");
  const limit = Number(box?.className.match(/tb-limit-(\d+)/)?.[1]);
  // JavaScript counts an emoji as two, so this is over the limit whatever the text.
  if (event.clipboardData.getData("text").length > 2 * limit) {
    refuse(event, box, tokenbook.ngettext(
      "Not pasted: this box takes up to {n:,} character.", "Not pasted: this box takes up to {n:,} characters.", limit,
    ));
  }
}, true);

// The upload button clicks an <input> that is not in the page. Catch it as that happens.
document.addEventListener("click", (event) => {
  const button = event.target.closest?.(".tb-live .widget-upload");
  if (!button) return;
  const { prototype } = HTMLInputElement;
  prototype.click = function () {
    this.addEventListener("change", (change) => {
      const size = [...this.files].reduce((sum, file) => sum + file.size, 0);
      const message = tokenbook.ngettext(
        "Not uploaded: {n:,} byte is too much. Choose fewer or smaller files.",
        "Not uploaded: {n:,} bytes is too much. Choose fewer or smaller files.",
        size,
      );
      if (size > MOST_BYTES) refuse(change, button, message);
    }, { capture: true, once: true });
    HTMLElement.prototype.click.call(this);
  };
  setTimeout(() => delete prototype.click);
}, true);
