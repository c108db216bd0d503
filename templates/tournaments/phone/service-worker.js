// Shows notifications, and stands in for a player's page when the site cannot be reached. It keeps nothing personal.

const CACHE = "ronde{% get_static_prefix %}{{ LANGUAGE_CODE }}";
const OFFLINE_PAGE = "{% url 'tournaments:offline' %}";
const FILES = [
  "{% static 'ronde/base.css' %}",
  "{% static 'ronde/components.css' %}",
  "{% static 'tournaments/floor.css' %}",
  "{% static 'tournaments/clock.js' %}",
  "{% static 'tournaments/held_report.js' %}",
  "{% static 'tournaments/kept.js' %}",
  "{% static 'tournaments/offline.js' %}",
];
// The home page, the seat page, and the addresses in QR codes.
const STOOD_IN_FOR = /^\/(events\/[\w-]+\/seat\/|(join|me)\/[\w-]+\/)?$/;
// A hall's Wi-Fi more often hangs than fails.
const PATIENCE_MS = 10_000;

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([OFFLINE_PAGE, ...FILES])).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  const dropOthers = (names) => Promise.all(names.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOthers).then(() => self.clients.claim()));
});

async function networkOrOffline(request) {
  // Going back would otherwise take an old table from the browser's cache.
  const fetching = fetch(request, { cache: "no-cache" });
  const timeout = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetching.catch(() => undefined), timeout]);
  if (response && response.status < 502) return response;
  return (await caches.match(OFFLINE_PAGE, { ignoreVary: true })) ?? fetching;
}

// A static file's address changes with its content, so a kept one is never stale.
const keptOrNetwork = async (request) => (await caches.match(request, { ignoreVary: true })) ?? fetch(request);

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== self.location.origin) return;
  if (request.mode === "navigate" && STOOD_IN_FOR.test(pathname)) event.respondWith(networkOrOffline(request));
  else if (FILES.includes(pathname)) event.respondWith(keptOrNetwork(request));
});

self.addEventListener("push", (event) => {
  const { title, body, path, tag } = event.data.json();
  const icon = "{% static 'tournaments/icon-192.png' %}";
  event.waitUntil(self.registration.showNotification(title, { body, tag, icon, renotify: true, data: path }));
});

self.addEventListener("notificationclick", (event) => {
  const path = event.notification.data;
  event.notification.close();
  event.waitUntil(
    self.clients.matchAll({ type: "window" }).then((pages) => {
      const open = pages.find((page) => new URL(page.url).pathname === path);
      return open ? open.focus() : self.clients.openWindow(path);
    }),
  );
});
