// Counts the deck while a player sideboards.
const form = document.getElementById("sideboarding");

function recount() {
  let size = 0;
  for (const row of form.querySelectorAll("tr[data-before]")) {
    const input = row.querySelector("input");
    const copies = Number(input.value);
    size += copies;
    row.querySelector("[data-aside]").textContent = input.max - copies;
    row.classList.toggle("changed", copies !== Number(row.dataset.before));
  }
  document.getElementById("deck-size").textContent = size;
}

for (const button of form.querySelectorAll("[data-step]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    button.parentElement.querySelector("input").stepUp(Number(button.dataset.step));
    recount();
  });
}
form.addEventListener("input", recount);
recount();
