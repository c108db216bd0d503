// Cards, drawn from their text.

import { byId, fill, make } from "./dom.js";
import { cardName, faceOf, labelOf, nameOf, pickFor, store, zoneOf } from "./store.js";
import { read, say } from "./words.js";

const brokenImages = new Set();

/** `{W}` and the like become pips. */
function withSymbols(text) {
  return text
    .split(/\{([^{}\s]{1,5})\}/)
    .map((part, at) => (at % 2 ? make("i.pip", { "data-pip": part }, part) : part));
}

function drawImage({ image }) {
  if (!image?.startsWith("https://") || brokenImages.has(image)) return null;
  const onerror = ({ target }) => (brokenImages.add(image), target.remove());
  return make("img", { src: image, alt: "", draggable: "false", referrerpolicy: "no-referrer", onerror });
}

export function drawFace(face, stats = face.stats) {
  return make(
    "span.face",
    { "data-tone": face.tone },
    make("span.title", {}, face.cost && make("span.cost", {}, withSymbols(face.cost)), make("b", {}, read(face.name))),
    make("span.type", {}, read(face.type_line)),
    make("span.rules", {}, withSymbols(read(face.text))),
    drawImage(face),
    stats && make("span.figures", {}, stats),
  );
}

function badges(card) {
  const counters = Object.entries(card.counters ?? {}).map(([key, n]) => [
    `${n} ${labelOf("card_counters", key)}`,
    key,
  ]);
  const marks = (card.marks ?? []).map((key) => [labelOf("marks", key), key]);
  return [...counters, ...marks, ...(card.note ? [[card.note, "note"]] : [])];
}

function statsOf(card) {
  const entered = store.layout.card_values.map(({ key }) => card.values?.[key]).filter((value) => value !== undefined);
  return entered.length ? entered.join("/") : faceOf(card).stats;
}

export function drawCard(card) {
  const zone = zoneOf(card);
  const tags = badges(card);
  const states = [
    card.tapped && say("tapped", "inclinée"),
    card.face && card.face_down && say("face down", "face cachée"),
  ];
  const foreign = zone.seat === null ? card.role !== "site" : card.controller !== zone.seat;
  const element = make(
    "button.piece",
    {
      type: "button",
      tabindex: -1,
      "data-card": card.id,
      "data-key": `card ${card.id}`,
      "data-seat": foreign && String(card.controller),
      "data-marks": card.marks?.join(" "),
      "data-role": card.role,
      "aria-pressed": String(store.selected.has(card.id)),
      "aria-label": [cardName(card), ...states, ...tags.map(([text]) => text)].filter(Boolean).join(", "),
    },
    card.face ? drawFace(faceOf(card), statsOf(card)) : make("span.face.back"),
    make(
      "span.tags",
      {},
      tags.map(([text, key]) => make("span", { "data-tag": key }, text)),
    ),
  );
  for (const name of ["tapped", "face_down", "token", "shown"]) element.classList.toggle(name, Boolean(card[name]));
  element.classList.toggle("pickable", Boolean(pickFor(card)));
  return element;
}

/** Each card in a slot of its own, with what is attached to it tucked behind. */
export function drawCards(cards) {
  const ids = new Set(cards.map((card) => card.id));
  const slots = cards
    .filter((card) => !ids.has(card.host))
    .map((host) => {
      const attached = cards.filter((card) => card.host === host.id);
      const slot = make("span.slot", {}, attached.toReversed().map(drawCard), drawCard(host));
      slot.style.setProperty("--attached", attached.length);
      [...slot.children].forEach((piece, at) => piece.style.setProperty("--at", at));
      return slot;
    });
  slots[0]?.lastChild.setAttribute("tabindex", 0);
  return make("div.pieces", {}, slots);
}

export function zoomOn(element) {
  const card = store.cards.get(Number(element?.dataset.card));
  const face = card ? faceOf(card) : store.faces[element?.dataset.face];
  const zoom = byId("zoom");
  zoom.hidden = !face;
  if (!face) return;
  const facts = card ? badges(card).map(([text]) => text) : [];
  if (card && card.owner !== card.controller)
    facts.push(say("Owner: {name}", "Propriétaire : {name}", { name: nameOf(card.owner) }));
  const other = card?.flipped ? store.faces[card.face] : face.back;
  fill(
    zoom,
    drawFace(face, card ? statsOf(card) : face.stats),
    facts.length > 0 && make("p", {}, facts.join(" · ")),
    other && other !== face && make("p", {}, make("b", {}, `↻ ${read(other.name)} `), withSymbols(read(other.text))),
  );
}
