// One pop-up menu at a time. An item is `{label, run, key?, checked?, stays?}` or `{label, items}`; null draws a rule.

import { byId, make } from "./dom.js";
import { say } from "./words.js";

let menu = null;
let opener = null;

export const isMenuOpen = () => menu !== null;

export function closeMenu() {
  if (!menu) return;
  const hadFocus = menu.contains(document.activeElement);
  menu.remove();
  menu = null;
  if (hadFocus) document.querySelector(`[data-key="${CSS.escape(opener)}"]`)?.focus();
}

/** `anchor` is the element beside which the menu opens. */
export function openMenu(title, items, anchor) {
  closeMenu();
  opener = anchor.dataset.key ?? "";
  show(title, items, anchor.getBoundingClientRect(), null);
}

function show(title, items, box, back) {
  const choose = (item) => {
    if (item.items) return show(item.label, item.items, box, () => show(title, items, box, back));
    if (!item.stays) closeMenu();
    item.run();
  };
  const drawItem = (item) =>
    make(
      "button",
      {
        type: "button",
        role: "checked" in item ? "menuitemcheckbox" : "menuitem",
        "aria-checked": "checked" in item && String(item.checked),
        "aria-haspopup": item.items && "menu",
        onclick: () => choose(item),
      },
      item.label,
      item.key && make("kbd", { "aria-hidden": "true" }, item.key),
    );
  const listed = [back && { label: `‹ ${say("Back", "Retour")}`, run: back, stays: true }, ...items]
    .filter((item, at) => (item === null ? at > 0 : item && item.items?.length !== 0))
    .filter((item, at, all) => item || (all[at - 1] && at < all.length - 1));
  menu?.remove();
  menu = make("div.menu", { role: "menu", "aria-label": title, onkeydown: (event) => navigate(event, back) });
  menu.append(
    make("b", { "aria-hidden": "true" }, title),
    ...listed.map((item) => (item ? drawItem(item) : make("hr"))),
  );
  byId("table").append(menu);
  const fitsRight = box.right + menu.offsetWidth + 8 < innerWidth;
  menu.style.left = `${Math.max(4, fitsRight ? box.right + 4 : box.left - menu.offsetWidth - 4)}px`;
  menu.style.top = `${Math.max(4, Math.min(box.top, innerHeight - menu.offsetHeight - 4))}px`;
  menu.querySelectorAll("button")[back ? 1 : 0]?.focus();
}

function navigate(event, back) {
  const buttons = [...menu.querySelectorAll("button")];
  const at = buttons.indexOf(document.activeElement);
  const moves = {
    ArrowDown: () => buttons.at((at + 1) % buttons.length).focus(),
    ArrowUp: () => buttons.at(at - 1).focus(),
    ArrowRight: () => buttons[at].hasAttribute("aria-haspopup") && buttons[at].click(),
    ArrowLeft: () => back?.(),
    Home: () => buttons[0].focus(),
    End: () => buttons.at(-1).focus(),
    Escape: closeMenu,
    Tab: closeMenu,
  };
  event.stopPropagation();
  if (!moves[event.key]) return;
  event.preventDefault();
  moves[event.key]();
}

document.addEventListener("pointerdown", (event) => menu?.contains(event.target) || closeMenu(), true);
