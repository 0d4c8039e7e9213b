// Sends each listed game to `neutron-board`, which keeps a copy that the browser cannot clear.

import { writeArchive } from "./formats.js";

/** @import { Listed } from "./formats.js" */
/** @import { Store } from "./store.js" */

/** @param {Store} store */
export function keepCopies(store) {
  /** The changes that the server has not been sent. A removed game is `null`. @type {Map<string, Listed | null>} */
  const unsent = new Map();
  /** @type {WebSocket | undefined} */
  let socket;

  const send = () => {
    if (!socket || socket.readyState > WebSocket.OPEN) {
      // The server may have missed changes while it was away.
      for (const game of store.games()) unsent.set(game.id, game);
      socket = Object.assign(new WebSocket(`ws://${location.host}/copies`), { onopen: send });
    }
    if (socket.readyState !== WebSocket.OPEN) return;
    for (const [id, game] of unsent) socket.send(`${JSON.stringify(id)}\n${game ? writeArchive([game]) : ""}`);
    unsent.clear();
  };
  store.onGameChange = (id, game) => {
    unsent.set(id, game);
    send();
  };
  send();
}
