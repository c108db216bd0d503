// The extension offered on closing a call follows the call's stopwatch, until the judge types another.

const startedAt = new WeakMap();

function offer() {
  for (const input of document.querySelectorAll("input[data-owed]")) {
    const stopwatch = input.closest("article").querySelector(".stopwatch");
    if (!startedAt.has(stopwatch)) startedAt.set(stopwatch, Date.now() + 1000 * Number(stopwatch.dataset.left));
    const seconds = (Date.now() - startedAt.get(stopwatch)) / 1000;
    if (input !== document.activeElement) input.value = seconds > 60 ? Math.min(Math.ceil(seconds / 60), input.max) : 0;
  }
}

document.addEventListener("input", (event) => event.target.removeAttribute("data-owed"));
setInterval(offer, 1000);
