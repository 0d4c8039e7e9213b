// The worker in a browser.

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

const hear = serve((news) => postMessage(news), isRevoked);
addEventListener("message", ({ data }) => hear(data));
