// The worker's end of a channel.

import { Session, initSync } from "./neutron.js";

/** @import { News, Order } from "./channel.js" */

/**
 * Returns the handler of messages. The first is the compiled engine.
 * @param {(news: News) => void} post
 * @param {(handle: any) => boolean} isRaised
 */
export function serve(post, isRaised) {
  /** @type {Session} */
  let session;
  /** @type {Order} */
  let order;
  let pondering = false;
  const host = {
    say: (/** @type {string} */ lines) => post({ lines }),
    isRaised(/** @type {string} */ signal) {
      if (signal === "stop") post({ searching: order.round });
      // Only a search that has no end of its own asks for that of the input.
      if (signal === "end") post({ endless: true, pondering: pondering ? order.hits : undefined });
      const raised = isRaised(order.flags[signal]);
      if (signal === "ponderhit") pondering = !raised;
      return raised;
    },
  };
  return (/** @type {Order | WebAssembly.Module} */ message) => {
    try {
      if (message instanceof WebAssembly.Module) {
        initSync({ module: message });
        session = new Session(host);
      } else {
        [order, pondering] = [message, false];
        if (order.line === null) session.finish();
        else session.hear(order.line);
      }
      post({ done: true });
    } catch (error) {
      post({ fault: `the engine has failed (${error})` });
    }
  };
}
