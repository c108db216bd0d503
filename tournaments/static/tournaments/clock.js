// Counts down every `.clock[data-running]`. The server gives the seconds left, so the device's own time never matters.

const endsAt = new WeakMap();
const { lang } = document.documentElement;
const inUnits = (number, unit) => number.toLocaleString(lang, { style: "unit", unit, unitDisplay: lang === "fr" ? "short" : "narrow" });

export function shown(secondsLeft) {
  const seconds = Math.abs(secondsLeft);
  const minutes = Math.floor(seconds / 60);
  const padded = (number) => String(number % 60).padStart(2, "0");
  const hours = Math.floor(minutes / 60);
  let time = hours >= 3 ? `${hours} h ${padded(minutes)}` : `${minutes}:${padded(seconds)}`;
  if (hours >= 48) time = `${inUnits(Math.floor(hours / 24), "day")} ${inUnits(hours % 24, "hour")}`;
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
