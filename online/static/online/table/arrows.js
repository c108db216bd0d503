import { byId } from "./dom.js";
import { store } from "./store.js";

function centre(selector) {
  const box = byId("felt").querySelector(selector)?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}

function drawArrow(arrow) {
  const from = centre(`[data-card="${arrow.from}"]`);
  const to = centre("card" in arrow ? `[data-card="${arrow.card}"]` : `[data-player="${arrow.seat}"] .who`);
  if (!from || !to) return [];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (turn) => [to[0] - 16 * Math.cos(angle + turn), to[1] - 16 * Math.sin(angle + turn)];
  const path = document.createElementNS(byId("arrows").namespaceURI, "path");
  path.setAttribute("d", `M${from} L${to} M${barb(0.45)} L${to} L${barb(-0.45)}`);
  path.dataset.seat = arrow.by;
  return [path];
}

export function drawArrows() {
  byId("arrows").replaceChildren(...(store.view?.arrows ?? []).flatMap(drawArrow));
}
