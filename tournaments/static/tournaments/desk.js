// The desk without page loads: search as you type, and marks that keep your place in a long list.

const SEARCH_DELAY_MS = 150;
const search = document.querySelector("#find [name=q]");
let latest = 0;
let typing;

async function show(request) {
  const turn = ++latest;
  const response = await request;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("entries");
  if (!response.ok || !fresh) return location.reload();
  const refusal = page.querySelector("main > .notice.error");
  if (refusal) window.alert(refusal.textContent);
  if (turn !== latest) return;
  const focused = document.activeElement.id;
  document.getElementById("entries").replaceChildren(...fresh.childNodes);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function searchSoon() {
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(search.form))}`);
    // Offline, the list stays as it is until the next key.
    show(fetch(location.href, { cache: "no-store" })).catch(() => {});
  }, SEARCH_DELAY_MS);
}

search?.addEventListener("input", searchSoon);
// On a slow connection, typing may start before this script arrives.
if (search && search.value !== search.defaultValue) searchSoon();

document.getElementById("entries")?.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button || !("quick" in button.dataset)) return;
  event.preventDefault();
  const body = new FormData(event.target, button);
  body.set("next", location.href);
  show(fetch(button.formAction, { method: "POST", body })).catch(() => location.reload());
});

for (const button of document.querySelectorAll("[data-print]")) button.addEventListener("click", () => window.print());
