// A finished or running game, one step at a time.

import { button, byId, make, toast } from "./dom.js";
import { say } from "./words.js";

export function startReplay(address, show) {
  const position = make("output");
  const slider = make("input", {
    type: "range",
    min: 0,
    value: 0,
    "aria-label": say("Step", "Étape"),
    oninput: () => load(),
  });
  let loading = false;

  async function load() {
    if (loading) return;
    const step = slider.value;
    const url = new URL(address, location.href);
    url.searchParams.set("step", step);
    loading = true;
    try {
      const reply = await fetch(url);
      if (!reply.ok) throw new Error(reply.statusText);
      const moment = await reply.json();
      slider.max = moment.last;
      position.textContent = `${moment.step} / ${moment.last}`;
      show(moment);
    } catch {
      toast(say("That step could not be loaded.", "Impossible de charger cette étape."), { tone: "bad" });
    }
    loading = false;
    if (slider.value !== step) load();
  }

  const stepBy = (sign, label, change) =>
    button(sign, () => ((slider.valueAsNumber += change), load()), "", { "aria-label": label });
  byId("chat").before(
    make(
      "div.scrubber",
      {},
      stepBy("‹", say("Previous step", "Étape précédente"), -1),
      position,
      stepBy("›", say("Next step", "Étape suivante"), 1),
      slider,
    ),
  );
  slider.focus();
  load();
}
