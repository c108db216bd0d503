// The table speaks like the engine that feeds it: every message carries both languages.

export const language = document.documentElement.lang.startsWith("fr") ? "fr" : "en";

export function say(en, fr, values = {}) {
  return (language === "fr" ? fr : en).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** A text from the server: either `{en, fr}` or a string that is already translated. */
export function read(text) {
  return typeof text === "string" ? text : (text?.[language] ?? "");
}
