// Numbers and errors as people read them.

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * An error or a warning, with any advice for the shell put in a player's terms.
 * @param {unknown} error
 */
export const messageOf = (error) =>
  (error instanceof Error ? error.message : String(error))
    .replace("with --variant", "in")
    .replace(/give --encoding( \w+)?/, "save it as UTF-8");
