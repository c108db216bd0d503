// The menus of a refereed game: take-backs and conceding, correcting it by hand, and the judge's “What happens if?”.

import { askFor, numberField } from "../table/dialogs.js";
import { button, byId, make } from "../table/dom.js";
import { openMenu } from "../table/menu.js";
import { act, cardName, mySeat, nameOf, store as untyped, zoneOf } from "../table/store.js";
import { read, say } from "../table/words.js";

/**
 * @typedef {{id: string, name: object, seat: number | null, place: string, sight: string, face_down: boolean}} Zone
 * @typedef {{key: string, name: object}} Named
 * @typedef {{id: number, zone: string, tapped?: boolean, marks?: string[]}} Card
 * @typedef {{label: string, run?: () => void, items?: unknown[], checked?: boolean, key?: string}} Item
 */

/** @type {Record<string, any>} */
const store = untyped;

/** Whether the next card that is clicked is the one to correct. */
export const correcting = { card: false };

/** @param {object} change */
const correct = (change) => act("correct", { change });

/** @returns {Zone[]} */
const zones = () => store.layout.zones.filter((/** @type {Zone} */ zone) => zone.place !== "aside");

/** @param {Zone} zone */
const zoneName = (zone) => read(zone.name) + (zone.seat === null ? "" : ` (${nameOf(zone.seat)})`);

/** @param {boolean} on */
function aimAtCard(on) {
  correcting.card = on;
  store.redraw();
}

/**
 * @param {object} what The card, or the pile whose top card moves.
 * @returns {Item[]}
 */
const destinations = (what) =>
  zones().map((zone) => {
    const move = (bottom = false) => correct({ kind: "move", ...what, to: zone.id, bottom });
    const places = [
      { label: say("On top", "Dessus"), run: () => move() },
      { label: say("On the bottom", "Dessous"), run: () => move(true) },
    ];
    return { label: zoneName(zone), ...(zone.sight === "hidden" ? { items: places } : { run: () => move() }) };
  });

/**
 * @param {string} label
 * @param {object} change
 * @returns {Item}
 */
const byHowMuch = (label, change) => ({
  label: `${label}…`,
  run: () => {
    const field = numberField("change", say("Change, such as 2 or -1", "Variation, comme 2 ou -1"), 1, -99, 99);
    askFor(label, [field], (/** @type {object} */ values) => correct({ ...change, ...values }));
  },
});

/**
 * @param {Card} card
 * @param {Element} anchor
 */
export function openCardCorrections(card, anchor) {
  const { layout } = store;
  const marks = layout.marks.map((/** @type {Named} */ { key, name }) => {
    const checked = Boolean(card.marks?.includes(key));
    return { label: read(name), checked, run: () => correct({ kind: "mark", card: card.id, mark: key, on: !checked }) };
  });
  const counters = layout.card_counters.map((/** @type {Named} */ { key, name }) =>
    byHowMuch(read(name), { kind: "count_on_card", card: card.id, name: key }),
  );
  const tap = {
    label: read(layout.tap_words[card.tapped ? 1 : 0]),
    run: () => correct({ kind: "tap", card: card.id, tapped: !card.tapped }),
  };
  const inPlay = zoneOf(card).place === "board" ? [tap, ...marks, ...counters] : [];
  openMenu(
    cardName(card),
    [{ label: say("Move to", "Déplacer vers"), items: destinations({ card: card.id }) }, ...inPlay],
    anchor,
  );
  aimAtCard(false);
  return true;
}

/** @returns {Item} */
function correctionMenu() {
  const { layout, view } = store;
  const decks = zones().filter((zone) => zone.sight === "hidden");
  const boards = zones().filter((zone) => zone.place === "board" && zone.seat !== null && !zone.face_down);
  const counters = layout.players.map((/** @type {{counters: Named[]}} */ player, /** @type {number} */ seat) => ({
    label: nameOf(seat),
    items: player.counters.map(({ key, name }) => byHowMuch(read(name), { kind: "count", seat, counter: key })),
  }));
  const tokens = layout.tokens.map((/** @type {Named} */ token) => ({
    label: read(token.name),
    items: boards.map((zone) => ({
      label: zoneName(zone),
      run: () => correct({ kind: "create_token", preset: token.key, to: zone.id }),
    })),
  }));
  const lasting = view.referee.lasting.map((/** @type {{id: number, source: object}} */ { id, source }) => ({
    label: read(source),
    run: () => correct({ kind: "end_lasting", effect: id }),
  }));
  const special = (view.referee.corrections ?? []).map((/** @type {{key: string, text: object}} */ { key, text }) => ({
    label: read(text).replace(/^./, (/** @type {string} */ first) => first.toUpperCase()),
    run: () => correct({ kind: "special", key }),
  }));
  return {
    label: say("Correct by hand", "Corriger à la main"),
    items: [
      { label: say("A card…", "Une carte…"), run: () => aimAtCard(true) },
      { label: say("A player’s counter", "Un compteur d’un joueur"), items: counters },
      {
        label: say("Move the top card of", "Déplacer la carte du dessus de"),
        items: decks.map((zone) => ({ label: zoneName(zone), items: destinations({ from: zone.id }) })),
      },
      {
        label: say("Shuffle", "Mélanger"),
        items: decks.map((zone) => ({ label: zoneName(zone), run: () => correct({ kind: "shuffle", zone: zone.id }) })),
      },
      { label: say("Create a token", "Créer un jeton"), items: tokens },
      { label: say("End the lasting effect of", "Mettre fin à l’effet durable de"), items: lasting },
      special.length > 0 && { label: say("Other corrections", "Autres corrections"), items: special },
      view.waiting_for.length > 0 && {
        label: say("Cancel what is being resolved", "Annuler ce qui est en cours de résolution"),
        run: () => correct({ kind: "skip" }),
      },
    ],
  };
}

/** What the bar shows while a correction is being aimed or waits for consent, or else null. */
export function drawCorrection() {
  const { view } = store;
  if (correcting.card)
    return make(
      "div.ask",
      {},
      make("b", {}, say("Choose the card to correct.", "Choisissez la carte à corriger.")),
      button(say("Cancel", "Annuler"), () => aimAtCard(false)),
    );
  const proposed = view.referee.correction;
  if (!proposed) return null;
  const reply = (/** @type {string} */ label, accept = false) =>
    button(label, () => act("answer_correction", { accept }), accept ? ".primary" : "");
  const isOwn = proposed.seat === mySeat();
  const decides = !store.isReplay && (view.role === "judge" || mySeat() !== null);
  const values = { name: nameOf(proposed.seat), change: read(proposed.text) };
  return make(
    "div.ask",
    {},
    make("b", {}, say("{name} proposes a correction: {change}.", "{name} propose une correction : {change}.", values)),
    decides && isOwn && reply(say("Withdraw", "Annuler la demande")),
    decides && !isOwn && [reply(say("Accept", "Accepter"), true), reply(say("Decline", "Refuser"))],
  );
}

/** @returns {(Item | null)[]} */
export function refereedPlayerItems() {
  const label = say("Concede", "Concéder");
  const concede = () =>
    askFor(say("Concede this game?", "Concéder cette partie ?"), [], () => act("concede"), [{ key: "ok", label }]);
  return [
    { label: say("Ask for a take-back", "Demander une annulation"), key: "Z", run: () => act("take_back") },
    correctionMenu(),
    null,
    { label: say("Offer a draw", "Proposer la nulle"), run: () => act("offer_draw") },
    { label, run: concede },
  ];
}

/** @returns {Item[]} */
export const refereedJudgeItems = () => (store.view.referee && !store.view.outcome ? [correctionMenu()] : []);

/** A judge's link to the position on the table. It shows hidden cards, so it waits until they have been opened. */
export function drawWhatIfLink() {
  const address = store.room.what_if_url ?? byId("table")?.dataset.whatIf;
  if (!address || !(store.view?.sees_all || store.view?.outcome)) return null;
  const href = `${address}&step=${store.view.version}`;
  return make("a.button.small", { href, target: "_blank" }, say("What happens if?", "Que se passe-t-il si… ?"));
}

/** @returns {[string, string][]} */
export const refereedHelp = () => [
  [
    say("Lit card", "Carte en surbrillance"),
    say("Choose it, then one of its moves in the bar", "Choisissez-la, puis l’un de ses coups dans la barre"),
  ],
  [
    say("Other card", "Autre carte"),
    say("Choose it to read why it cannot be played", "Choisissez-la pour savoir pourquoi elle n’est pas jouable"),
  ],
  ["← ↑ → ↓", say("Go from card to card; Enter chooses", "Aller de carte en carte ; Entrée choisit")],
  [
    "Z · M · C",
    say("Ask for a take-back · game menu · chat", "Demander une annulation · menu de la partie · discussion"),
  ],
];
