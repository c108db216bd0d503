// What this browser keeps for the signed-in player: the copy of their table, and a report that waits for the network.

// The server renews this cookie at each sign-in and sign-out, so what was kept is void even before a page can erase it.
const signIn = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

function shelf(name) {
  return {
    read() {
      try {
        const kept = JSON.parse(localStorage.getItem(name));
        return kept?.signIn && kept.signIn === signIn() ? kept : null;
      } catch {
        return null;
      }
    },
    // False when storage is switched off or full.
    write(value) {
      try {
        localStorage.setItem(name, JSON.stringify({ ...value, signIn: signIn() }));
        return this.read() !== null;
      } catch {
        return false;
      }
    },
    erase() {
      try {
        localStorage.removeItem(name);
      } catch {
        // Then nothing was kept.
      }
    },
  };
}

export const seatCopy = shelf("ronde:seat");
export const heldReport = shelf("ronde:report");
