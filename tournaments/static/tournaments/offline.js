// Shows the table that this browser last saw, and goes back to the real page when the connection does.

import { holdReports } from "./held_report.js";
import { heldReport, seatCopy } from "./kept.js";

const RETRY_MS = 5000;
const GIVE_UP_MS = 15_000;
// The browser's cache shows this page even when the site is there, and it then has only to get out of the way.
const UNSEEN_MS = 700;
const kept = seatCopy.read();
const hasCopy = kept !== null && ["/", kept.seatPath, ...kept.waysIn].includes(location.pathname);
const element = (id) => document.getElementById(id);

let isLeaving = false;

function showCopy() {
  document.querySelector("h1").textContent = kept.event;
  element("copy").innerHTML = kept.seat;
  element("report").innerHTML = kept.report;
  for (const clock of document.querySelectorAll(".clock[data-running]")) {
    clock.dataset.left -= Math.round((Date.now() - kept.at) / 1000);
  }
  const isToday = new Date(kept.at).toDateString() === new Date().toDateString();
  const style = { dateStyle: isToday ? undefined : "medium", timeStyle: "short" };
  document.querySelector("time").textContent = new Date(kept.at).toLocaleString(document.documentElement.lang, style);
  element("copy").hidden = element("copy-notice").hidden = false;
  holdReports(kept.seatPath, retry);
  document.dispatchEvent(new CustomEvent("live:refreshed"));
}

function showWhatIsKnown() {
  if (hasCopy) showCopy();
  document.querySelector("main").hidden = false;
}

async function retry() {
  const options = { cache: "no-store", signal: AbortSignal.timeout?.(GIVE_UP_MS) };
  const reply = await fetch("/healthz", options).catch(() => undefined);
  element("no-copy").hidden = hasCopy || Boolean(reply?.ok);
  if (!reply?.ok || isLeaving) return;
  isLeaving = true;
  // This page's position means nothing on the real one.
  history.scrollRestoration = "manual";
  // Only the real seat page sends a report.
  const next = heldReport.read()?.seatPath ?? location.pathname;
  if (next === location.pathname) location.reload();
  else location.replace(next);
}

if (isSecureContext) {
  element("no-copy").hidden = hasCopy;
  showWhatIsKnown();
} else {
  document.querySelector("main").hidden = true;
  setTimeout(showWhatIsKnown, UNSEEN_MS);
  // Reloading would replace the copy with the browser's error page.
  document.documentElement.style.overscrollBehaviorY = "contain";
  window.onbeforeunload = (event) => void (hasCopy && !isLeaving && event.preventDefault());
}

if (location.pathname !== "/offline/") {
  if (!isSecureContext) retry();
  window.addEventListener("online", retry);
  setInterval(retry, RETRY_MS);
  element("retry").addEventListener("click", (event) => {
    event.preventDefault();
    retry();
  });
}
