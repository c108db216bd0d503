// Puts a Copy button beside each read-only field, which is how a page shows a secret or a link.

const words = /** @type {HTMLElement} */ (document.querySelector("script[data-copy]")).dataset;

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function addButton(field) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = words.copy ?? "";
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", () => {
    field.select();
    // Unlike navigator.clipboard, this works on a laptop's site, which has no HTTPS.
    if (document.execCommand("copy")) button.textContent = words.copied ?? "";
  });
  const row = document.createElement("div");
  row.className = "copy";
  field.replaceWith(row);
  row.append(field, button);
}

function addButtons() {
  /** @type {NodeListOf<HTMLInputElement | HTMLTextAreaElement>} */
  const fields = document.querySelectorAll(":not(.copy) > :is(input, textarea)[readonly]");
  fields.forEach(addButton);
}

addButtons();
document.addEventListener("live:refreshed", addButtons);
