// Measures how soon a turn shows while the engine analyses. From the end of the turn's last click it times the frame
// in which the piece sets off, and the frame in which the engine's new position and the move list are drawn.

import { Rig } from "./harness.js";

const SAMPLES = 20;

/** Runs in the page. */
function watch() {
  let start;
  addEventListener("pointerup", ({ timeStamp }) => (start = timeStamp), { capture: true });
  const frameAfter = (selector, changes) =>
    new Promise((resolve) => {
      const afterFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      new MutationObserver(afterFrame).observe(document.querySelector(selector), changes);
    });
  window.shown = Promise.all([
    frameAfter(".piece[data-at=d7]", { attributeFilter: ["data-at"] }),
    frameAfter("#moves", { childList: true }),
  ]);
}

const rig = await new Rig().start();
try {
  await rig.withTab({ variant: "neutron45" }, async (tab) => {
    const samples = [];
    await tab.click("c1a3");
    await tab.page.check("#analyse");
    while (samples.length < SAMPLES) {
      await tab.sees("#status-heading", "Black to move");
      await tab.sees("#detail", /^Looking/);
      await tab.page.evaluate(watch);
      await tab.click("d4g4,d7f6");
      samples.push(await tab.page.evaluate(() => window.shown));
      await tab.page.keyboard.press("u");
    }
    ["piece moves", "turn confirmed"].forEach((name, index) => {
      const times = samples.map((sample) => Math.round(sample[index])).sort((a, b) => a - b);
      console.log(`${name}: median ${times[SAMPLES / 2]} ms, worst ${times.at(-1)} ms of ${SAMPLES}`);
    });
  });
} finally {
  await rig.stop();
}
