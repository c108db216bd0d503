// A new call makes the phone vibrate. The extension offered on closing one follows its stopwatch, until the judge types another.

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

const countWaiting = () => Number(document.querySelector(".calls-waiting")?.textContent ?? 0);
let waiting = countWaiting();

document.addEventListener("live:refreshed", () => {
  if (countWaiting() > waiting) navigator.vibrate?.([200, 100, 200]);
  waiting = countWaiting();
});
