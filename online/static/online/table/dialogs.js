// Forms in the engine's shape, whether the server or this client asks them.

import { button, byId, make } from "./dom.js";
import { act, idsOf } from "./store.js";
import { read, say } from "./words.js";

export const numberField = (key, label, value, min = 0, max = 9999) => ({ key, label, default: value, min, max });
export const textField = (key, label, longest, more = {}) => ({ key, label, longest, ...more });

export function drawField(field) {
  const { key: name, default: value } = field;
  const onfocus = ({ target }) => target.select();
  let input = make("input", {
    name,
    value,
    type: "number",
    min: field.min,
    max: field.max,
    required: value != null,
    onfocus,
  });
  if (field.choices)
    input = make(
      "select",
      { name },
      field.choices.map((text, at) => make("option", { value: at }, read(text))),
    );
  if (field.longest)
    input = make("input", { name, value, maxlength: field.longest, required: field.required, autocomplete: "off" });
  return make(field.longest ? "label.entry.long" : "label.entry", {}, make("span", {}, read(field.label)), input);
}

export function readFields(form, fields) {
  const data = new FormData(form);
  const given = fields.filter((field) => data.get(field.key) !== "");
  return Object.fromEntries(given.map(({ key, longest }) => [key, longest ? data.get(key) : Number(data.get(key))]));
}

export function showDialog(title, ...content) {
  const dialog = make(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    make("h2", {}, title),
    content,
  );
  byId("table").append(dialog);
  dialog.showModal();
  return dialog;
}

/** Calls `done(values, option)` unless the player cancels. */
export function askFor(title, fields, done, options = [{ key: "ok", label: say("Confirm", "Valider") }]) {
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    done(readFields(event.target, fields), event.submitter.value);
  };
  const cancel = button(say("Cancel", "Annuler"), () => dialog.close(), "", { autofocus: !fields.length });
  const buttons = options.map(({ key, label }) => make("button.small.primary", { value: key }, read(label)));
  const dialog = showDialog(
    title,
    make("form", { onsubmit }, make("div.entries", {}, fields.map(drawField)), make("div.row", {}, buttons, cancel)),
  );
}

export function runCommand(command, cards = []) {
  const send = (values, option) => act("command", { command: command.key, option, values, cards: idsOf(cards) });
  if (command.fields.length || command.options.length > 1)
    askFor(read(command.text), command.fields, send, command.options);
  else send({}, command.options[0].key);
}
