// Small comforts for every page. Everything works without them.

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (event.defaultPrevented) return;
  if (form.getAttribute("aria-busy") === "true" || (question && !window.confirm(question))) {
    event.preventDefault();
  } else if (form.method === "post") {
    // A download leaves the page in place, so the form must come back to life.
    form.setAttribute("aria-busy", "true");
    setTimeout(() => form.removeAttribute("aria-busy"), 4000);
  }
});

document.addEventListener("focusin", (event) => {
  if (event.target.matches("input[readonly]")) event.target.select();
});
