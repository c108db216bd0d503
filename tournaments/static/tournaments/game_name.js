// Asks for the game's name only for a game that Ronde does not know, whose events usually take no lists.

const name = /** @type {HTMLElement} */ (document.querySelector("[data-for-game]"));
const format = /** @type {HTMLSelectElement} */ (document.querySelector("select[name=format]"));
const lists = /** @type {HTMLSelectElement} */ (document.querySelector("select[name=lists]"));
const usualLists = lists.value;
let hasChosenLists = false;

function isNamed() {
  return format.value.startsWith(`${name.dataset.forGame}:`);
}

name.hidden = !isNamed();
lists.addEventListener("change", () => {
  hasChosenLists = true;
});
format.addEventListener("change", () => {
  name.hidden = !isNamed();
  if (!hasChosenLists) lists.value = isNamed() ? "none" : usualLists;
});

export {};
