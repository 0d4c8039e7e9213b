// The package's entry for Node.

import { engineOn } from "./engine.js";
import { platform } from "./node-platform.js";

export { Board, variants } from "./neutron.js";
export const Engine = engineOn(platform);
