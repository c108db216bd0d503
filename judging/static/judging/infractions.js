// Narrows the infractions to those that hold every word typed, whatever the case or accents.

const filter = document.getElementById("infraction-filter");
const fold = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function narrow() {
  const words = fold(filter.value).split(/\s+/);
  for (const category of document.querySelectorAll("[data-infractions]")) {
    for (const tap of category.querySelectorAll(".tap")) {
      tap.hidden = !words.every((word) => fold(tap.firstElementChild.textContent).includes(word));
    }
    category.hidden = !category.querySelector(".tap:not([hidden])");
  }
  document.getElementById("no-infraction").hidden = Boolean(document.querySelector("[data-infractions]:not([hidden])"));
}

if (filter) {
  filter.addEventListener("input", narrow);
  narrow();
}
