// Cards, drawn from their text.

import { changes } from "./changes.js";
import { byId, fill, make } from "./dom.js";
import { drawQuickButtons, offersFor, showPayment } from "./offers.js";
import { cardName, faceOf, labelOf, nameOf, pickFor, store, zoneOf } from "./store.js";
import { read, say } from "./words.js";

const MOST_EDGES = 3;
const brokenImages = new Set();

/** `{W}` and the like become pips. */
export function withSymbols(text) {
  return text
    .split(/\{([^{}\s]{1,5})\}/)
    .map((part, at) => (at % 2 ? make("i.pip", { "data-pip": part }, part) : part));
}

function drawImage({ image }) {
  if (!image?.startsWith("https://") || brokenImages.has(image)) return null;
  const onerror = ({ target }) => (brokenImages.add(image), target.remove());
  return make("img", { src: image, alt: "", draggable: "false", referrerpolicy: "no-referrer", onerror });
}

const SIGILS = [
  ["land", /\b(land|rune|landmark|zone|battlefield|room|havre_sac)\b/i],
  ["leader", /\b(hero|legend|planeswalker|protector)\b/i],
  ["fighter", /\b(creature|unit|ally|character|animal)\b/i],
  ["spell", /\b(spell|action|instant|sorcery)\b/i],
  ["charm", /\b(enchantment|aura|lasting)\b/i],
  ["thing", /\b(artifact|gear|equipment|permanent)\b/i],
];

/** A shape for the card's type, from its kind or else the start of its English type line. */
function sigilOf({ kind, type_line }) {
  const words = kind === "permanent" ? `${type_line.en.split("—")[0]} ${kind}` : kind;
  return SIGILS.find(([, pattern]) => pattern.test(words ?? ""))?.[0];
}

export function drawFace(face, stats = face.stats) {
  const sigil = sigilOf(face);
  return make(
    "span.face",
    { "data-tone": face.tone, "data-sigil": sigil },
    make("span.title", {}, face.cost && make("span.cost", {}, withSymbols(face.cost)), make("b", {}, read(face.name))),
    make("span.type", {}, sigil && make("i.sigil"), read(face.type_line)),
    make("span.rules", {}, withSymbols(read(face.text))),
    drawImage(face),
    stats && make(stats === face.stats ? "span.figures" : "span.figures.changed", {}, stats),
  );
}

function badges(card) {
  const counters = Object.entries(card.counters ?? {})
    .filter(([key]) => key !== "loyalty" || !card.stats)
    .map(([key, n]) => [`${n} ${labelOf("card_counters", key)}`, key]);
  const marks = (card.marks ?? []).map((key) => [labelOf("marks", key), key]);
  const tags = (card.tags ?? []).map((text) => [read(text), "passing"]);
  return [...counters, ...marks, ...tags, ...(card.note ? [[card.note, "note"]] : [])];
}

function statsOf(card) {
  if (card.stats) return card.stats;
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
  element.classList.toggle(
    "pickable",
    Boolean(pickFor(card) || store.aiming?.targets?.some((end) => end.card === card.id)),
  );
  element.classList.toggle("fresh", changes.fresh.has(card.id));
  element.classList.toggle("hurt", changes.hurt.has(card.id));
  return element;
}

/** Lands, runes and face-down Mana: many alike, and only counted. */
export function isResource(card) {
  return zoneOf(card).face_down || (Boolean(card.face) && ["land", "rune"].includes(faceOf(card).kind));
}

/** Identical resources in play share a stack. Any other card is alone, with what is attached to it. */
export function slotsOf(cards) {
  const ids = new Set(cards.map((card) => card.id));
  const slots = new Map();
  for (const card of cards.filter((each) => !ids.has(each.host))) {
    const attached = cards.filter((each) => each.host === card.id);
    const isPlain = !attached.length && !badges(card).length && !card.stats && !pickFor(card);
    const stacks = zoneOf(card).place === "board" && isResource(card) && isPlain && !store.selected.has(card.id);
    const key = stacks ? [zoneOf(card).face_down || card.face, card.flipped, card.tapped].join() : card.id;
    if (!slots.has(key)) slots.set(key, { stacks, cards: attached.toReversed() });
    slots.get(key).cards.push(card);
  }
  return [...slots.values()];
}

export function drawCards(cards) {
  const slots = slotsOf(cards).map(({ stacks, cards: pile }) => {
    const pieces = pile.map(drawCard);
    const top = pile.at(-1);
    const isStack = stacks && pile.length > 1;
    const slot = make(
      isStack ? "span.slot.stacked" : "span.slot",
      {},
      pieces,
      isStack && make("span.copies", { "aria-hidden": "true" }, `×${pile.length}`),
      drawQuickButtons(top, cardName(top)),
    );
    const deepest = isStack ? Math.min(MOST_EDGES, pile.length - 1) : pile.length - 1;
    slot.style.setProperty("--attached", deepest);
    pieces.forEach((piece, at) => piece.style.setProperty("--at", Math.max(0, at - (pile.length - 1 - deepest))));
    return slot;
  });
  [...(slots[0]?.querySelectorAll(".piece") ?? [])].at(-1)?.setAttribute("tabindex", 0);
  return make("div.pieces", {}, slots);
}

let isPointing = false;

/** Show the card that is pointed at in the side column or, when there is none, the other side's last play. */
export function zoomOn(element) {
  const pointed = store.cards.get(Number(element?.dataset.card));
  const pointedFace = pointed ? faceOf(pointed) : store.faces[element?.dataset.face];
  const card = pointedFace ? pointed : changes.lastPlay;
  const face = pointedFace ?? (card && faceOf(card));
  const zoom = byId("zoom");
  isPointing = Boolean(pointedFace);
  zoom.classList.toggle("pointing", isPointing);
  showPayment(pointed && offersFor(pointed).find((offer) => offer.usual));
  if (!face)
    return fill(zoom, make("p.hint", {}, say("Point at a card to read it.", "Pointez une carte pour la lire.")));
  const facts = pointed && isPointing ? badges(card).map(([text]) => text) : [];
  if (card && card.owner !== card.controller)
    facts.push(say("Owner: {name}", "Propriétaire : {name}", { name: nameOf(card.owner) }));
  const other = card?.flipped ? store.faces[card.face] : face.back;
  fill(
    zoom,
    !isPointing &&
      make("p.hint", {}, say("Last play by {name}", "Dernier coup : {name}", { name: nameOf(card.controller) })),
    drawFace(face, card ? statsOf(card) : face.stats),
    facts.length > 0 && make("p", {}, facts.join(" · ")),
    isPointing &&
      other &&
      other !== face &&
      make("p", {}, make("b", {}, `↻ ${read(other.name)} `), withSymbols(read(other.text))),
  );
}

export const refreshZoom = () => isPointing || zoomOn(null);
