// The package's entry for Node.

import { platform } from "./node-platform.js";
import { engineOn } from "./client.js";
import init from "./neutron.js";

await init({ module_or_path: platform.compile() });

export { Board, variants } from "./neutron.js";
export const Engine = engineOn(platform);
