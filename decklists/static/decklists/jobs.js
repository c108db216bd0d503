// Follows the imports under way. Other games' cards are left alone, since one may hold a chosen file.

const POLL_MS = 1000;

async function follow() {
  const busy = document.querySelectorAll("[data-busy]");
  if (!busy.length) return;
  try {
    const response = await fetch(location.href, { cache: "no-store" });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const card of busy) card.replaceWith(page.getElementById(card.id) ?? card);
  } finally {
    setTimeout(follow, POLL_MS);
  }
}

setTimeout(follow, POLL_MS);
