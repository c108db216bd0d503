// Counts down every `.clock[data-running]`. The server gives the seconds left, so the device's own time never matters.

const endsAt = new WeakMap();
const inDays = (days) => days.toLocaleString(document.documentElement.lang, { style: "unit", unit: "day", unitDisplay: "narrow" });

export function shown(secondsLeft) {
  const seconds = Math.abs(secondsLeft);
  const minutes = Math.floor(seconds / 60);
  const padded = (number) => String(number % 60).padStart(2, "0");
  const hours = Math.floor(minutes / 60);
  let time = hours >= 3 ? `${hours} h ${padded(minutes)}` : `${minutes}:${padded(seconds)}`;
  if (hours >= 48) time = `${inDays(Math.floor(hours / 24))} ${hours % 24}h`;
  return secondsLeft < 0 ? `+${time}` : time;
}

function tick() {
  for (const clock of document.querySelectorAll(".clock[data-running]")) {
    if (!endsAt.has(clock)) endsAt.set(clock, Date.now() + 1000 * Number(clock.dataset.left));
    const left = Math.round((endsAt.get(clock) - Date.now()) / 1000);
    clock.textContent = shown(left);
    clock.classList.toggle("over", left <= 0);
  }
}

tick();
setInterval(tick, 500);
document.addEventListener("live:refreshed", tick);
