// The judges' editor of positions. The game describes its keys, and the position travels as the form's JSON field.

import { button, byId, fill, make } from "../table/dom.js";
import { read, say } from "../table/words.js";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{key: string, name: object, kind: string, choices: Record<string, object>, parts?: Field[],
 *   default?: any, required?: boolean}} Field
 * @typedef {{key: string, name: object, takes_card: boolean, fields: Field[]}} MoveForm
 * @typedef {{game: string, zones: {key: string, name: object}[], player: Field[], card: Field[], shared: Field[],
 *   moves: MoveForm[], names: Record<string, object>, players: string[]}} Shape
 */

/** @type {Shape} */
const shape = JSON.parse(byId("position-form")?.textContent ?? "");
const form = /** @type {HTMLFormElement} */ (byId("what-if"));
const source = form.position;
const suggestions = make("datalist", { id: "card-names" });
/** What a move suggests: the cards that the position holds. */
const present = make("datalist", { id: "present-cards" });
const starter = make("span");
/** @type {Json} */
let position = {};

/** Cards of a game are written as identifiers, and shown by name. */
const identifiers = new Map(Object.entries(shape.names).map(([identifier, name]) => [read(name), identifier]));
const shownName = (identifier = "") => {
  const name = read(shape.names[identifier]);
  return identifiers.get(name) === identifier ? name : identifier;
};

function save() {
  if (document.activeElement !== source) source.value = JSON.stringify(position, null, 1);
  const seat = position.turn ?? position.first ?? 0;
  const name = shape.players[position.players[seat]?.passed ? 1 - seat : seat];
  fill(starter, say("{name} starts.", "{name} commence.", { name }));
  const cards = position.players.flatMap((/** @type {Json} */ player) =>
    [...shape.zones, ...shape.player.filter(({ kind }) => kind === "card")].flatMap(({ key }) => player[key] ?? []),
  );
  offer(
    present,
    cards.map((/** @type {any} */ card) => shownName(typeof card === "string" ? card : card.card)),
  );
}

/**
 * @param {Element} list
 * @param {string[]} names
 */
function offer(list, names) {
  fill(
    list,
    [...new Set(names)].map((value) => value && make("option", { value })),
  );
}

/** @param {string} start */
async function suggest(start) {
  const url = new URL(form.dataset.names ?? "", location.href);
  url.searchParams.set("q", start);
  const reply = await fetch(url).catch(() => null);
  const uniques = (position.cards ?? []).map((/** @type {Json} */ { reference }) => reference);
  offer(suggestions, [...uniques, ...identifiers.keys(), ...(reply?.ok ? (await reply.json()).names : [])]);
}

/**
 * @param {string} label
 * @param {Element} control
 */
const labelled = (label, control, classes = "") => make(`label.field${classes}`, {}, label, control);

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => void} set
 */
const checkbox = (label, checked, set) =>
  make(
    "label.check",
    {},
    make("input", { type: "checkbox", checked, onchange: (/** @type {any} */ { target }) => set(target.checked) }),
    label,
  );

/**
 * @param {string} label
 * @param {unknown[]} controls
 */
const grouped = (label, controls) => make("fieldset.entry", {}, make("legend", {}, label), controls);

/**
 * @param {unknown} label
 * @param {unknown[]} controls
 */
const folded = (label, controls, open = false) =>
  make("details", { open }, make("summary", {}, label), make("div.entry", {}, controls));

/**
 * A value that is emptied leaves the position, and so takes the game's default.
 * @param {Json} holder
 * @param {Field} field
 * @param {() => void} changed
 * @returns {Element}
 */
function drawField(holder, field, changed = save) {
  const { key, kind, required, parts = [] } = field;
  const label = read(field.name);
  const value = holder[key];
  const set = (/** @type {unknown} */ next) => {
    holder[key] = next;
    changed();
  };
  /** @type {(attributes: Json, parse: (typed: string) => unknown, tag?: string) => Element} */
  const input = (attributes, parse, tag = "input") => {
    const oninput = (/** @type {any} */ { target }) =>
      set(target.value.trim() ? parse(target.value.trim()) : undefined);
    return make(tag, { ...attributes, required, oninput }, tag === "textarea" && value);
  };
  const isNumbered = ["seat", "index", "indexes"].includes(kind);
  const stored = (/** @type {string} */ choice) => (isNumbered ? Number(choice) : choice);
  const options = Object.entries(kind === "seat" ? shape.players : field.choices);
  switch (kind) {
    case "number":
      return labelled(label, input({ type: "number", min: 0, max: 999, value }, Number));
    case "flag":
      return checkbox(label, value, set);
    case "line":
      return labelled(label, input({ value }, String), ".wide");
    case "text":
      return labelled(label, input({ rows: 2, lang: "en" }, String, "textarea"), ".wide");
    case "words": {
      const split = (/** @type {string} */ typed) => typed.split(/[\s,]+/).filter(Boolean);
      return labelled(label, input({ value: value?.join(", ") }, split), ".wide");
    }
    case "card":
    case "present": {
      const parse = (/** @type {string} */ typed) => {
        if (kind === "card") suggest(typed);
        return identifiers.get(typed) ?? typed;
      };
      const list = (kind === "card" ? suggestions : present).id;
      return labelled(label, input({ value: shownName(value?.card ?? value ?? ""), list }, parse), ".wide");
    }
    case "choice":
    case "index":
    case "seat": {
      const listed = options.map(([choice, text]) =>
        make("option", { value: choice, selected: stored(choice) === value }, read(text)),
      );
      const onchange = (/** @type {any} */ { target }) => set(target.value ? stored(target.value) : undefined);
      return labelled(label, make("select", { onchange, required }, make("option", { value: "" }, "—"), listed));
    }
    case "choices":
    case "indexes": {
      const boxes = options.map(([choice, text]) =>
        checkbox(read(text), value?.includes(stored(choice)), (on) => {
          const others = (holder[key] ?? []).filter((/** @type {unknown} */ other) => other !== stored(choice));
          set(on ? [...others, stored(choice)] : others);
        }),
      );
      return grouped(label, boxes);
    }
    case "amounts": {
      // Written to the position only once an amount is typed, since an empty object is not the game's default.
      const amounts = { ...value };
      const keep = () => set(Object.values(amounts).some((each) => each !== undefined) ? amounts : undefined);
      return grouped(
        label,
        options.map(([choice, name]) => drawField(amounts, { key: choice, name, kind: "number", choices: {} }, keep)),
      );
    }
    case "group": {
      const group = value ?? {};
      return grouped(
        label,
        parts.map((part) => drawField(group, part, () => set(group))),
      );
    }
    case "series": {
      const items = [...(value ?? field.default)];
      const keep = () => set(parts.map((_, at) => items[at] ?? field.default[at]));
      const controls = parts.map((part, at) => drawField(items, { ...part, key: String(at) }, keep));
      return parts.length > 2 ? folded(label, controls) : grouped(label, controls);
    }
    default:
      return drawRows(field, value ?? [], set);
  }
}

/**
 * A list that the judge adds to, such as the Terrain Markers.
 * @param {Field} field
 * @param {any[]} rows
 * @param {(rows: any[]) => void} set
 */
function drawRows({ name, parts = [], default: blank }, rows, set) {
  const list = make("ul.plain");
  const keep = () => set(rows);
  const drawRow = (/** @type {Json} */ row, /** @type {number} */ at) =>
    make(
      "li.entry",
      {},
      parts.map((part) => (part.key ? drawField(row, part, keep) : drawField(rows, { ...part, key: `${at}` }, keep))),
      button(say("Remove", "Retirer"), () => {
        rows.splice(at, 1);
        refill();
        adder.focus();
      }),
    );
  const refill = () => {
    keep();
    fill(list, rows.map(drawRow));
  };
  const adder = button(say("Add", "Ajouter"), () => {
    rows.push(structuredClone(blank));
    refill();
    list.lastChild.querySelector("input, select").focus();
  });
  fill(list, rows.map(drawRow));
  return make("div.rows", { role: "group", "aria-label": read(name) }, make("div.spread", {}, read(name), adder), list);
}

/**
 * @param {Json} card
 * @param {() => void} changed
 */
const drawState = (card, changed = save) =>
  folded(
    say("State", "État"),
    shape.card.map((field) => drawField(card, field, changed)),
    Object.entries(card).some(([key, value]) => key !== "card" && value && value.length !== 0),
  );

/**
 * A player's own card, such as the Hero, has a state like any card in play.
 * @param {Json} player
 * @param {Field} field
 */
function drawPlayerField(player, field) {
  if (field.kind !== "card") return drawField(player, field);
  const given = player[field.key];
  const card = typeof given === "string" ? { card: given } : (given ?? {});
  const keep = () => {
    player[field.key] = card.card ? card : undefined;
    save();
  };
  return [drawField(card, { ...field, key: "card" }, keep), drawState(card, keep)];
}

/**
 * @param {Json} holder
 * @param {string} key
 * @param {Json} item
 */
function add(holder, key, item) {
  holder[key] = [...(holder[key] ?? []), item];
  redraw(item);
}

/**
 * @param {Json[]} list
 * @param {Json} item
 * @param {Json | undefined} added
 * @param {unknown[]} controls
 */
function drawEntry(list, item, added, ...controls) {
  const remove = () => {
    list.splice(list.indexOf(item), 1);
    redraw();
  };
  return make("li.entry", { "data-added": item === added }, controls, button(say("Remove", "Retirer"), remove));
}

/** @type {(key: string, name: object) => Field} */
const cardField = (key, name) => ({ key, name, kind: "card", choices: {}, required: true });

/**
 * @param {Json} player
 * @param {{key: string, name: object}} zone
 * @param {Json} [added]
 */
function drawZone(player, { key, name }, added) {
  const cards = (player[key] ?? []).map((/** @type {string | Json} */ card) =>
    typeof card === "string" ? { card } : card,
  );
  if (player[key]) player[key] = cards;
  const drawCard = (/** @type {Json} */ card) => {
    const isInPlay = !["hand", "deck", "discard"].includes(key);
    return drawEntry(
      cards,
      card,
      added,
      drawField(card, cardField("card", { en: "Card", fr: "Carte" })),
      isInPlay && drawState(card),
    );
  };
  const list = make("ul.plain", {}, cards.map(drawCard));
  const count = say("{n} cards, top first", "{n} cartes, le dessus en premier", { n: cards.length });
  return make(
    "div",
    { role: "group", "aria-label": read(name) },
    make(
      "div.spread",
      {},
      make("h4", {}, read(name)),
      button(say("Add a card", "Ajouter une carte"), () => add(player, key, { card: "" })),
    ),
    cards.length > 8 && !cards.includes(added) ? make("details", {}, make("summary", {}, count), list) : list,
  );
}

/** @param {Json} [added] */
function drawMoves(added) {
  const drawMove = (/** @type {Json} */ move) => {
    const kind = shape.moves.find(({ key }) => key in move);
    const head = kind?.takes_card
      ? drawField(move, { ...cardField(kind.key, kind.name), kind: "present" })
      : make("b.wide", {}, read(kind?.name));
    return drawEntry(
      position.moves,
      move,
      added,
      head,
      kind?.fields.map((field) => drawField(move, field)),
    );
  };
  const adders = shape.moves.map(({ key, name, takes_card }) =>
    button(`+ ${read(name)}`, () => add(position, "moves", { [key]: takes_card ? "" : true })),
  );
  return make(
    "section.card.stack",
    {},
    make("h3", {}, say("Moves", "Coups")),
    make(
      "p.muted",
      {},
      say("In order, each by the player whose turn it is.", "Dans l’ordre, chacun par le joueur dont c’est le tour."),
      " ",
      starter,
    ),
    make("ol.plain", {}, (position.moves ?? []).map(drawMove)),
    make("div.row", {}, adders),
  );
}

/** @param {Json} [added] The card or move that has just been added, which takes the focus. */
function redraw(added) {
  const drawPlayer = (/** @type {Json} */ player, /** @type {number} */ seat) =>
    make(
      "section.card.stack",
      { "aria-label": shape.players[seat] },
      make("h3", {}, shape.players[seat]),
      make(
        "div.entry",
        {},
        shape.player.map((field) => drawPlayerField(player, field)),
      ),
      shape.zones.map((zone) => drawZone(player, zone, added)),
    );
  const editor = byId("position-editor");
  fill(
    editor,
    make("div.players", {}, position.players.map(drawPlayer)),
    shape.shared.length > 0 &&
      make(
        "div.card.entry",
        {},
        shape.shared.map((field) => drawField(position, field)),
      ),
    drawMoves(added),
    suggestions,
    present,
  );
  /** @type {HTMLElement | null} */ (form.querySelector("[data-added] input"))?.focus();
  save();
}

/** JSON that the editor cannot show is left to the server, which names the fault. */
function load() {
  try {
    position = JSON.parse(source.value);
    redraw();
  } catch {
    fill(byId("position-editor"));
    source.closest("details").open = true;
  }
}

/**
 * The browser cannot point at a faulty field that is folded away.
 * @param {Event} event
 */
function unfold({ target }) {
  for (const details of form.querySelectorAll("details"))
    details.open ||= details.contains(/** @type {Node} */ (target));
}

form.addEventListener("invalid", unfold, true);
source.addEventListener("input", load);
load();
