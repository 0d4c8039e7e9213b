// The worker in a browser. The build joins it with what it imports, into worker.js.

import { serve } from "./serve.js";

/** @param {string} address */
function isRevoked(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return false;
  } catch {
    return true;
  }
}

const obey = serve((news) => postMessage(news), isRevoked);
addEventListener("message", ({ data }) => obey(data));
postMessage("loaded");
