// Saves the browser's time zone for a reader who has chosen none, so that the page shows times in it.

const select = document.querySelector("form[data-adopts-zone] select");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (select instanceof HTMLSelectElement && [...select.options].some((option) => option.value === ownZone)) {
  select.value = ownZone;
  select.form?.submit();
}
