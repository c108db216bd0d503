// A report is put aside on the phone before it is sent, so that a lost connection loses nothing.

import { heldReport } from "./kept.js";

const notice = document.getElementById("held-report");

export function showHeldReport(seatPath, { isSending = false } = {}) {
  const held = heldReport.read();
  notice.hidden = held?.seatPath !== seatPath;
  notice.querySelector("strong").textContent = held?.words ?? "";
  notice.querySelector("[data-sending]").hidden = !isSending;
  for (const part of notice.querySelectorAll("[data-waiting]")) part.hidden = isSending;
}

export function holdReports(seatPath, send) {
  document.getElementById("report").addEventListener("submit", (event) => {
    const form = event.target;
    const chosen = event.submitter?.name === "confirm" ? null : form.querySelector("[name=choice]:checked");
    const words = (chosen?.parentElement ?? form.querySelector("h2, h3")).textContent.trim();
    const body = String(new URLSearchParams(new FormData(form, event.submitter)));
    // Without storage, the form goes the ordinary way.
    if (!heldReport.write({ seatPath, action: form.action, body, words })) return;
    event.preventDefault();
    (form.closest("details") ?? form.querySelector("details[open]"))?.removeAttribute("open");
    showHeldReport(seatPath);
    notice.focus();
    send();
  });
  notice.querySelector("button").addEventListener("click", () => {
    heldReport.erase();
    showHeldReport(seatPath);
  });
  showHeldReport(seatPath);
}
