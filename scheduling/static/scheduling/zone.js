// Saves the browser's time zone for a reader who has chosen none, so that the page shows times in it.

const select = document.querySelector("form[data-adopts-zone] select");
const name = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (select instanceof HTMLSelectElement && [...select.options].some((option) => option.value === name)) {
  select.value = name;
  select.form?.submit();
}
