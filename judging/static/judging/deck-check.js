// Counts the cards ticked off, and saves the ticks so that a locked phone loses nothing.

const form = document.querySelector("form.ticks");
let saving = Promise.resolve();

function count() {
  const ticked = [...form.querySelectorAll("input[data-quantity]:checked")];
  const total = ticked.reduce((sum, box) => sum + Number(box.dataset.quantity), 0);
  form.querySelector("output").value = total;
  form.querySelector("progress").value = total;
}

async function save() {
  const saved = await fetch(form.action, { method: "POST", body: new FormData(form) }).then(
    (response) => response.status === 204,
    () => false,
  );
  form.querySelector("[data-unsaved]").hidden = saved;
}

if (form) {
  count();
  form.addEventListener("change", () => {
    count();
    // One at a time, so that an earlier request cannot land after a later one.
    saving = saving.then(save);
  });
}
