// Builds a sideboard plan by tapping cards, with a running total. Without this script the numbers are typed.

const form = /** @type {HTMLFormElement} */ (document.getElementById("plan"));
const total = /** @type {HTMLElement} */ (form.querySelector(".plan-total"));

/** @param {string} side */
function copies(side) {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(`[data-side=${side}] input`));
  return [...fields].reduce((sum, field) => sum + (field.valueAsNumber || 0), 0);
}

function count() {
  const numbers = { out: copies("out"), in: copies("in") };
  const size = Number(total.dataset.size) - numbers.out + numbers.in;
  for (const [name, number] of Object.entries({ ...numbers, size })) {
    total.querySelector(`[data-count=${name}]`)?.replaceChildren(String(number));
  }
}

/**
 * Each tap moves one more copy, and the tap after the last puts them all back.
 * @param {HTMLInputElement} field
 */
function moveOne(field) {
  const moved = field.valueAsNumber || 0;
  field.value = moved < Number(field.max) ? String(moved + 1) : "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const row of form.querySelectorAll(".swap")) {
  const field = /** @type {HTMLInputElement} */ (row.querySelector("input"));
  const label = /** @type {HTMLLabelElement} */ (row.querySelector("label"));
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label.textContent });
  field.setAttribute("aria-label", label.textContent ?? "");
  button.addEventListener("click", () => moveOne(field));
  label.replaceWith(button);
}
for (const element of form.querySelectorAll("[data-with-script]")) element.removeAttribute("hidden");
for (const type of ["input", "change"]) form.addEventListener(type, count);
count();

export {};
