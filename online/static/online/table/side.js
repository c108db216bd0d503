// The side column: clock, menus, log and chat.

import { showDialog } from "./dialogs.js";
import { button, byId, fill, make, toast } from "./dom.js";
import { openMenu } from "./menu.js";
import { isSeated, mySeat, store } from "./store.js";
import { callJudge, judgeItems, playerItems, rewindTo } from "./table-actions.js";
import { read, say } from "./words.js";

const MOST_LINES = 600;
const NEWS = ["reveal", "override", "judge", "play"];
const chatted = new Set();
let clockSetAt = 0;
let follows = true;

function append(lines) {
  const log = byId("log");
  log.append(...lines);
  while (log.children.length > MOST_LINES) log.firstChild.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}

/** Names of known cards can be pointed at to read the card. */
function nameLinker() {
  const keys = new Map(Object.entries(store.faces).map(([key, face]) => [read(face.name), key]));
  const names = [...keys.keys()].filter((name) => name.length > 2).sort((a, b) => b.length - a.length);
  if (!names.length) return (text) => text;
  const pattern = new RegExp(
    `(?<!\\p{L})(${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|")})(?!\\p{L})`,
    "u",
  );
  return (text) =>
    text.split(pattern).map((part, at) => (at % 2 ? make("b", { "data-face": keys.get(part) }, part) : part));
}

export function addEvents(events, { live = false } = {}) {
  const link = nameLinker();
  const rewinds = store.view.role === "judge" && !store.isReplay;
  const drawStep = (version) => {
    const label = say("Rewind to before step {version}", "Revenir avant l’étape {version}", { version });
    return make(
      "button.link",
      { type: "button", tabindex: -1, title: label, onclick: () => rewindTo(version - 1) },
      version,
    );
  };
  append(
    events.map(({ kind, seat, text, version }) =>
      make(
        "p",
        { "data-kind": kind, "data-seat": seat?.toString() },
        rewinds && version > 0 && drawStep(version),
        link(read(text)),
      ),
    ),
  );
  if (live)
    events
      .filter((event) => NEWS.includes(event.kind) && (event.kind === "reveal" || event.seat !== mySeat()))
      .forEach((event) => toast(read(event.text)));
}

export function addChat({ id, name, role, text }) {
  if (chatted.has(id)) return;
  chatted.add(id);
  const who = role === "judge" ? say("{name} (judge)", "{name} (arbitre)", { name }) : name;
  append([make("p", { "data-kind": "chat" }, make("b", {}, `${who} `), text)]);
}

export function clearLog() {
  chatted.clear();
  fill(byId("log"));
}

export function showHelp() {
  const rows = [
    [
      say("Drag", "Glisser"),
      say(
        "Play or move a card; with Shift, move it without playing it",
        "Jouer ou déplacer une carte ; avec Maj, la déplacer sans la jouer",
      ),
    ],
    [
      say("Click", "Clic"),
      say(
        "Tap a card in play; with Shift, or by dragging a frame, select",
        "Incliner une carte en jeu ; avec Maj, ou en traçant un cadre, sélectionner",
      ),
    ],
    [
      say("Right click, Enter", "Clic droit, Entrée"),
      say("The card’s menu (on a tablet, touch the card)", "Le menu de la carte (sur tablette, touchez la carte)"),
    ],
    ["← ↑ → ↓", say("Go from card to card", "Aller de carte en carte")],
    [
      say("Space · E", "Espace · E"),
      say("Pass · pass until the end of the turn", "Passer · passer jusqu’à la fin du tour"),
    ],
    [
      "P · T · A · B",
      say(
        "Play · tap · attack, block or the like · use an ability",
        "Jouer · incliner · attaquer, bloquer, etc. · utiliser une capacité",
      ),
    ],
    ["G · H · F", say("Discard · return to hand · other face", "Défausser · renvoyer en main · autre face")],
    ["V · L · X", say("Point at · attach · select", "Désigner · attacher · sélectionner")],
    [
      "D · U · N · R",
      say("Draw · untap everything · token · roll a d6", "Piocher · tout redresser · jeton · lancer un d6"),
    ],
    [
      "Z · M · C",
      say("Ask for a take-back · game menu · chat", "Demander une annulation · menu de la partie · discussion"),
    ],
  ];
  const { seed } = store.room;
  const dialog = showDialog(
    say("How to play here", "Comment jouer ici"),
    make(
      "p",
      {},
      say(
        "Ronde runs the turn and keeps the score. You apply what the cards say, as on paper.",
        "Ronde déroule le tour et tient le score. Vous appliquez le texte des cartes, comme sur table.",
      ),
    ),
    make(
      "dl.keys",
      {},
      rows.map(([keys, meaning]) => [make("dt", {}, make("kbd", {}, keys)), make("dd", {}, meaning)]),
    ),
    store.layout &&
      make(
        "p.small",
        {},
        say("SHA-256 of this game’s seed: ", "SHA-256 de la graine de cette partie : "),
        make("code", {}, store.layout.seed_hash),
      ),
    seed && make("p.small", {}, say("Seed: ", "Graine : "), make("code", {}, seed)),
    button(say("Close", "Fermer"), () => dialog.close()),
  );
}

export function drawTools() {
  const { view, room } = store;
  const menu = (label, items) =>
    button(label, ({ currentTarget }) => openMenu(label, items(), currentTarget), "", {
      id: "game-menu",
      "aria-haspopup": "menu",
    });
  fill(
    byId("tools"),
    view && isSeated() && menu(say("Game", "Partie"), playerItems),
    view?.role === "judge" && !store.isReplay && menu(say("Judge", "Arbitrage"), judgeItems),
    view?.role === "spectator" && make("span.badge", {}, say("Spectator", "Spectateur")),
    room.can_call_judge && button(say("Call a judge", "Arbitre !"), callJudge),
    room.judging_url &&
      make("a.button.small", { href: room.judging_url }, say("Call and penalties", "Appel et pénalités")),
    room.replay_url && make("a.button.small", { href: room.replay_url }, say("Replay", "Revoir")),
    button("?", showHelp, "", { "aria-label": say("Help", "Aide") }),
    room.notice && make("p.notice", {}, read(room.notice)),
  );
  byId("chat").hidden = !room.can_chat;
}

export function setRoom(room) {
  Object.assign(store.room, room);
  if ("clock" in room) clockSetAt = performance.now();
  drawClock();
}

function drawClock() {
  const { clock } = store.room;
  if (!clock) return fill(byId("clock"));
  const left = Math.round(clock.seconds - (clock.running ? (performance.now() - clockSetAt) / 1000 : 0));
  const size = Math.abs(left);
  const two = (part) => String(Math.floor(part) % 60).padStart(2, "0");
  const time =
    size >= 6000 ? `${Math.floor(size / 3600)} h ${two(size / 60)}` : `${Math.floor(size / 60)}:${two(size)}`;
  byId("clock").textContent = `${left < 0 ? "+" : ""}${time}`;
  byId("clock").classList.toggle("over", left < 0);
}

export function startSide() {
  const chat = byId("chat");
  chat.text.placeholder = chat.text.ariaLabel = say("Message", "Message");
  chat.querySelector("button").ariaLabel = say("Send", "Envoyer");
  byId("log").ariaLabel = say("Game log and chat", "Journal de la partie et discussion");
  chat.addEventListener("submit", (event) => {
    event.preventDefault();
    store.send({ type: "chat", text: chat.text.value });
    chat.reset();
  });
  const log = byId("log");
  let scrolled = 0;
  log.addEventListener("scroll", () => {
    // Only scrolling up stops the log from following: a change of size does not.
    follows = log.scrollHeight - log.scrollTop - log.clientHeight < 40 || (follows && log.scrollTop >= scrolled);
    scrolled = log.scrollTop;
  });
  new ResizeObserver(() => append([])).observe(log);
  setInterval(drawClock, 1000);
}
