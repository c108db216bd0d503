// Shows the table that this browser last saw, and goes back to the real page when the connection does.

const kept = JSON.parse(localStorage.getItem("ronde:seat"));

if (kept && [kept.path, "/"].includes(location.pathname)) {
  const [copy, notice] = ["copy", "copy-notice"].map((id) => document.getElementById(id));
  document.querySelector("h1").textContent = kept.event;
  copy.innerHTML = kept.html;
  notice.querySelector("time").textContent = new Date(kept.at).toLocaleString(document.documentElement.lang, {
    weekday: "long",
    hour: "2-digit",
    minute: "2-digit",
  });
  copy.hidden = notice.hidden = false;
  document.getElementById("no-copy").hidden = true;
}

async function retry() {
  const response = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  if (response?.ok) location.reload();
}

if (location.pathname !== "/offline/") {
  window.addEventListener("online", retry);
  setInterval(retry, 15_000);
}
