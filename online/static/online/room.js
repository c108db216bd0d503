// Takes a waiting player to the table when a game starts.

const currentGame = () => document.querySelector("a[data-game]");
const gameOnArrival = currentGame()?.dataset.game;

document.addEventListener("live:refreshed", () => {
  const link = currentGame();
  if (link && link.dataset.game !== gameOnArrival) location.assign(link.href);
});
