// Numbers as people read them.

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const compact = new Intl.NumberFormat("en", { notation: "compact" });
