// The page as `neutron-board` serves it. The static site starts from board/site/main.js.

import { start } from "./app/start.js";
import { openSocket } from "./engine/websocket.js";
import { keepCopies } from "./storage/copies.js";
import { Store } from "./storage/store.js";

const store = new Store(window);
keepCopies(store);
start({ open: openSocket, isServer: true }, store);
