// The page as `neutron-board` serves it. The static site starts from board/site/main.js.

import { start } from "./app/start.js";
import { openSocket } from "./engine/websocket.js";

start({ open: openSocket, isServer: true });
