// What a browser keeps for one player must not outlive their sign-in: the offline copy, and notifications.

const user = document.querySelector("script[data-user]").dataset.user;

function forget() {
  localStorage.removeItem("ronde:seat");
  localStorage.removeItem("ronde:owner");
  navigator.serviceWorker?.getRegistration().then(async (worker) => {
    await (await worker?.pushManager?.getSubscription())?.unsubscribe();
  }).catch(() => {});
}

try {
  const owner = localStorage.getItem("ronde:owner");
  if (owner !== null && owner !== user) forget();
  if (user) localStorage.setItem("ronde:owner", user);
} catch {
  // Storage is switched off, so nothing was kept.
}
