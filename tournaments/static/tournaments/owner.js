// What a browser keeps for one player must not outlive their sign-in: the offline copy, a held report, notifications.

const user = document.querySelector("script[data-user]").dataset.user;

function forget() {
  for (const name of ["ronde:seat", "ronde:report", "ronde:owner"]) localStorage.removeItem(name);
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
