// Stops a choice of more files than the server takes, and shows that an import is under way.

const form = document.querySelector("[data-import]");
const { files } = form.elements;
const working = form.querySelector("[data-working]");

files.addEventListener("change", () => files.setCustomValidity(files.files.length > Number(files.dataset.most) ? files.dataset.tooMany : ""));
form.addEventListener("submit", () => (working.hidden = false));
window.addEventListener("pageshow", () => (working.hidden = true));
