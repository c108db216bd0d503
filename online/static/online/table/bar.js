// The bar across the table: whatever is being asked, the turn's phases, and the button that moves the game on.

import { drawCards } from "./cards.js";
import { drawField, readFields, runCommand } from "./dialogs.js";
import { button, byId, fill, make } from "./dom.js";
import { openMenu } from "./menu.js";
import { offersFor, primaryOffer, takeOffer } from "./offers.js";
import { act, cardsIn, idsOf, isPlaying, mySeat, nameOf, selection, store, zoneOf } from "./store.js";
import { pass } from "./table-actions.js";
import { read, say } from "./words.js";

let asked = "";

function drawPrompt(prompt) {
  const picked = () => selection().filter((card) => prompt.pick?.zones.includes(card.zone));
  const count = picked().length;
  const complete = !prompt.pick || (count >= prompt.pick.min && count <= prompt.pick.max);
  const onsubmit = (event) => {
    event.preventDefault();
    const values = readFields(event.target, prompt.fields);
    act("answer", { prompt: prompt.key, option: event.submitter.value, values, cards: idsOf(picked()) });
  };
  const aside = (prompt.shows ?? prompt.pick?.zones ?? []).filter((zone) => store.zones.get(zone).place === "aside");
  const drawOption = ({ key, label, picks, override }) =>
    make(
      `button.small${override ? "" : ".primary"}`,
      { value: key, "data-key": `option ${key}`, disabled: picks && !complete },
      read(label),
    );
  return make(
    "form.ask",
    { onsubmit, "data-prompt": prompt.key },
    aside.length > 0 &&
      make(
        "div.offers",
        {},
        aside.map((zone) =>
          make("div.offer", {}, make("b", {}, read(store.zones.get(zone).name)), drawCards(cardsIn(zone))),
        ),
      ),
    make("b", { role: "status" }, read(prompt.text), prompt.pick && ` (${count}/${prompt.pick.max})`),
    prompt.fields.map(drawField),
    prompt.options.map(drawOption),
  );
}

function drawTakeBack(request) {
  const answer = (label, accept) => button(label, () => act("answer_take_back", { accept }), accept ? ".primary" : "");
  const decides = !store.isReplay && (store.view.role === "judge" || request.waiting.includes(mySeat()));
  const name = nameOf(request.seat);
  return make(
    "div.ask",
    {},
    make(
      "b",
      {},
      say("{name} asks to take back their last action.", "{name} demande à annuler sa dernière action.", { name }),
    ),
    request.needs_judge && say("A judge must decide.", "Un arbitre doit trancher."),
    decides && [answer(say("Accept", "Accepter"), true), answer(say("Decline", "Refuser"), false)],
    request.seat === mySeat() && answer(say("Withdraw", "Annuler la demande"), false),
  );
}

function drawOutcome({ winner, reason }) {
  const names = store.layout.players
    .filter((player) => player.team === winner)
    .map((player) => player.name)
    .join(", ");
  const { next } = store.room;
  return make(
    "div.ask.outcome",
    {},
    make(
      "b",
      {},
      names ? say("Game won by {names}", "Partie gagnée par {names}", { names }) : say("No winner", "Pas de vainqueur"),
    ),
    read(reason),
    next && make("a.button.small.primary", { href: next.url }, read(next.label)),
  );
}

function drawQuestion() {
  const { view, aiming } = store;
  if (view.outcome) return drawOutcome(view.outcome);
  if (view.paused)
    return make(
      "div.ask",
      {},
      make("b", {}, say("A judge has paused the game.", "Un arbitre a mis la partie en pause.")),
      view.take_back && drawTakeBack(view.take_back),
    );
  if (aiming)
    return make(
      "div.ask",
      {},
      make("b", {}, aiming.hint),
      button(say("Cancel", "Annuler"), () => ((store.aiming = null), store.redraw())),
    );
  if (view.take_back) return drawTakeBack(view.take_back);
  return view.prompts.length && !store.isReplay ? drawPrompt(view.prompts[0]) : null;
}

function drawPhase(phase) {
  const { view } = store;
  const current = phase.key === view.phase;
  // Nobody can stop in an instant phase, and the others need its room.
  if ((phase.aside || phase.instant) && !current) return null;
  const stop = (side, label) => {
    const checked = view.stops.includes(`${side}:${phase.key}`);
    return { label, checked, run: () => act("set_stop", { stop: `${side}:${phase.key}`, on: !checked }) };
  };
  const stops = [
    !phase.fixed && phase.key !== "main" && stop("own", say("Stop here on my turn", "M’arrêter ici à mon tour")),
    !phase.fixed &&
      phase.everyone &&
      stop("other", say("Stop here on others’ turns", "M’arrêter ici au tour des autres")),
  ];
  const jump = !phase.aside && {
    label: say("Go to this phase (override)", "Aller à cette phase (dérogation)"),
    run: () => act("go_to_phase", { phase: phase.key }),
  };
  return make(
    "button.phase",
    {
      type: "button",
      tabindex: current ? 0 : -1,
      "data-key": `phase ${phase.key}`,
      "data-stops": view.stops
        .filter((key) => key.endsWith(`:${phase.key}`))
        .map((key) => key.split(":")[0])
        .join(" "),
      "aria-current": current && "step",
      onclick: ({ currentTarget }) =>
        isPlaying() && !phase.aside && openMenu(read(phase.name), [...stops, jump], currentTarget),
    },
    read(phase.name),
  );
}

function drawMoves() {
  const { view, layout } = store;
  const awaited = view.priority === null ? view.waiting_for : [view.priority];
  const primary = primaryOffer();
  const next =
    primary &&
    button(read(primary.label), () => takeOffer(primary), ".primary", {
      id: primary.action.type === "pass" ? "pass" : "next",
      "data-key": "pass",
      title: say("Space", "Espace"),
    });
  if (next)
    return [
      next.id !== "pass" &&
        view.priority === mySeat() &&
        button(say("Pass", "Passer"), () => pass(), "", { id: "pass" }),
      next,
    ];
  if (!isPlaying() || view.priority !== mySeat()) {
    const names = awaited
      .filter((seat) => seat !== mySeat())
      .map(nameOf)
      .join(", ");
    return names && make("span.waiting", {}, say("Waiting for {names}", "On attend {names}", { names }));
  }
  const phase = layout.phases.find(({ key }) => key === view.phase);
  const stacked = view.zones.stack?.count > 0;
  const endsTurn =
    phase.key === "main" &&
    layout.phases.slice(layout.phases.indexOf(phase) + 1).filter((later) => !later.aside).length <= 2;
  const endTurn = say("End turn", "Finir le tour");
  const label = stacked
    ? say("Let it resolve", "Laisser résoudre")
    : endsTurn && view.active.includes(mySeat())
      ? endTurn
      : say("Pass", "Passer");
  return [
    !stacked &&
      !endsTurn &&
      !phase.fixed &&
      button(
        view.active.includes(mySeat()) ? endTurn : say("Pass the turn", "Passer le tour"),
        () => pass({ until_end: true }),
        "",
        { title: "E" },
      ),
    button(label, () => pass(), ".primary", { id: "pass", "data-key": "pass", title: say("Space", "Espace") }),
  ];
}

/** The game's own commands: those for the selected cards, such as attacking, or else the frequent ones. */
function drawCommands() {
  const cards = selection();
  const takes = (pick) =>
    pick?.max >= cards.length &&
    cards.every((card) => pick.zones.includes(card.zone) && zoneOf(card).place === "board");
  const fits = ({ pick, frequent }) => (cards.length ? takes(pick) : frequent);
  return store.view.prompts.length || !isPlaying()
    ? []
    : store.view.commands.filter(fits).map((command) => button(read(command.text), () => runCommand(command, cards)));
}

function turnsLeft(n) {
  return n
    ? say("Time: this turn + {n}", "Temps écoulé : ce tour + {n}", { n })
    : say("Time: last turn", "Temps écoulé : dernier tour");
}

export function drawBar() {
  const { view } = store;
  // A form that is being filled in must survive the other player's actions.
  const key = JSON.stringify([
    store.game,
    view.prompts[0],
    view.paused,
    view.take_back,
    view.outcome,
    Boolean(store.aiming),
  ]);
  if (key !== asked || !view.prompts[0]?.fields.length) fill(byId("question"), drawQuestion());
  asked = key;
  const detail = read(primaryOffer()?.detail);
  const left = view.time && !view.time.over && turnsLeft(view.time.turns_left);
  fill(
    byId("controls"),
    make(
      "b.turn",
      { "data-seat": view.active[0]?.toString() },
      view.turn ? read(view.turn_name) : say("Set-up", "Mise en place"),
    ),
    left && make("span.badge.bad", {}, left),
    make("div.phases", {}, view.turn > 0 && store.layout.phases.map(drawPhase)),
    detail && make("span.proposal", { title: detail }, detail),
    make("span.sending", { role: "status" }),
    drawCommands(),
    !store.selected.size &&
      offersFor()
        .filter((offer) => !offer.primary)
        .map((offer) => button(read(offer.label), () => takeOffer(offer))),
    !view.outcome && drawMoves(),
  );
  const phases = byId("controls").querySelector(".phases");
  const current = phases.querySelector("[aria-current]");
  if (current)
    phases.scrollLeft = current.offsetLeft - phases.offsetLeft - (phases.clientWidth - current.offsetWidth) / 2;
}
