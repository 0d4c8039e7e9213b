// The worker's end of a channel.

import { Session, initSync, missingFiles, provideFile } from "./neutron.js";

/** @import { Input, News, Order } from "./channel.js" */

/**
 * Returns the handler of orders.
 * @param {(news: News) => void} post
 * @param {(handle: any) => boolean} isRaised
 */
export function serve(post, isRaised) {
  /** @type {Session} */
  let session;
  /** @type {Input} */
  let current;
  let [pondering, alerted, seesFlags] = [false, false, true];
  const host = {
    say: (/** @type {string} */ lines) => post({ lines }),
    isRaised(/** @type {string} */ signal) {
      if (signal === "stop") post({ searching: current.round });
      // Only a search that has no end of its own asks for that of the input.
      if (signal === "end") post({ endless: true, pondering: pondering ? current.hits : undefined });
      // Reading a flag is slow in a browser, and a search asks for `stop` in every round of questions.
      if (signal === "stop") alerted ||= seesFlags && isRaised(current.flags.any);
      const raised = alerted && isRaised(current.flags[signal]);
      if (signal === "ponderhit") pondering = !raised;
      return raised;
    },
  };
  return (/** @type {Order} */ { start, input, lacks, file }) => {
    try {
      if (start) {
        initSync({ module: start.module });
        session = new Session(host);
        post({ seesFlags: (seesFlags = !isRaised(start.probe)) });
      }
      if (lacks) post({ lacking: missingFiles(lacks.variant, lacks.definition) });
      if (file) provideFile(file.name, file.bytes);
      if (input) {
        [current, pondering, alerted] = [input, false, false];
        if (input.line === null) session.finish();
        else session.hear(input.line);
      }
      post({ done: true });
    } catch (error) {
      post({ fault: `the engine has failed (${error})` });
    }
  };
}
