// Measures how soon a turn shows while the engine analyses: from the last click to the frame after the
// engine's new position has been drawn.

import { Rig } from "./harness.js";

const SAMPLES = 50;

/** Runs in the page. */
function watch() {
  window.shown = new Promise((resolve) => {
    let start;
    addEventListener("pointerdown", ({ timeStamp }) => (start = timeStamp), { capture: true });
    const afterFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    new MutationObserver(afterFrame).observe(document.getElementById("moves"), { childList: true });
  });
}

const rig = await new Rig().start();
try {
  await rig.withTab({ variant: "neutron45" }, async (tab) => {
    const times = [];
    await tab.click("c1a3");
    await tab.page.check("#analyse");
    while (times.length < SAMPLES) {
      await tab.sees("#status-heading", "Black to move");
      await tab.sees("#detail", /^Depth/);
      await tab.page.evaluate(watch);
      await tab.click("d4g4,d7f6");
      times.push(await tab.page.evaluate(() => window.shown));
      await tab.page.click("#undo");
    }
    times.sort((a, b) => a - b);
    console.log(`median ${times[SAMPLES / 2].toFixed(0)} ms, worst ${times.at(-1).toFixed(0)} ms, ${SAMPLES} turns`);
  });
} finally {
  await rig.stop();
}
