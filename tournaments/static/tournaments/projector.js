// Scrolls the names one screen at a time, and says which part of the alphabet, or which ranks, it shows.

const SCREEN_MS = 8000;
const board = document.getElementById("board");
let screen = 0;

function show(wanted) {
  const width = board.getBoundingClientRect().width;
  const rows = [...board.querySelectorAll("li")];
  const screenOf = (row) => Math.floor((row.offsetLeft - rows[0].offsetLeft + 10) / width);
  const screens = rows.length ? screenOf(rows.at(-1)) + 1 : 1;
  screen = wanted % screens;
  const calm = !screen || matchMedia("(prefers-reduced-motion)").matches;
  board.scrollTo({ left: screen * width, behavior: calm ? "instant" : "smooth" });
  const shown = rows.filter((row) => screenOf(row) === screen);
  const initials = (row) => [...row.querySelector("strong").textContent].slice(0, 2).join("");
  const markOf = board.querySelector(".ranked") ? (row) => row.querySelector("b").textContent : initials;
  document.getElementById("position").textContent =
    screens > 1 ? `${markOf(shown[0])} – ${markOf(shown.at(-1))} · ${screen + 1}/${screens}` : "";
}

function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

show(0);
stayAwake();
setInterval(() => show(screen + 1), SCREEN_MS);
window.addEventListener("resize", () => show(0));
document.addEventListener("live:refreshed", () => show(screen));
document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("dblclick", () => document.documentElement.requestFullscreen?.());
