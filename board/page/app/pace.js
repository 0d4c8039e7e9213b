/** The least time between turns, so that the eye can follow an engine that answers at once. */
export const PACE = 450;
