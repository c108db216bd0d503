// A new call makes the phone vibrate.

const countWaiting = () => Number(document.querySelector(".calls-waiting")?.textContent ?? 0);
let waiting = countWaiting();

document.addEventListener("live:refreshed", () => {
  if (countWaiting() > waiting) navigator.vibrate?.([200, 100, 200]);
  waiting = countWaiting();
});
