// Finding and making elements. Text only ever enters the page as text nodes.

const SVG = "http://www.w3.org/2000/svg";
/** Whether the page is one column, as in page.css. */
export const NARROW = matchMedia("(width < 760px)");

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** Copies the pictures into the page, so that drawing one never needs the server. */
export async function loadSprites() {
  const text = await (await fetch(new URL("../styles/sprites.svg", import.meta.url))).text();
  part("sprites").append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

/**
 * @param {string} name a symbol in sprites.svg
 * @param {string} className
 */
export function sprite(name, className) {
  const picture = shape("svg", { class: className, "aria-hidden": "true" });
  picture.append(shape("use", { href: `#sprite-${name}` }));
  return picture;
}

/**
 * Leaves equal text alone, so that a screen reader does not repeat it and a selection lasts.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => unknown} action
 */
export function makeButton(className, label, action) {
  const button = make("button", className, label);
  button.onclick = action;
  return button;
}

/**
 * Unlike `disabled`, this keeps the focus, and a key pressed just before the next drawing still counts.
 * @param {string} id
 * @param {unknown} on
 */
export function enable(id, on) {
  part(id).ariaDisabled = String(!on);
}

/** @type {WeakMap<Element, unknown[]>} */
const drawnFrom = new WeakMap();

/**
 * Whether an element was last drawn from other inputs. Leaving it alone keeps the focus and any click under way.
 * @param {Element} element
 * @param {...unknown} inputs
 */
export function isStale(element, ...inputs) {
  const old = drawnFrom.get(element);
  drawnFrom.set(element, inputs);
  return old?.length !== inputs.length || inputs.some((input, index) => input !== old[index]);
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/**
 * Sets a menu only when the value has changed, so that redrawing does not disturb a choice under way.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
export function showValue(menu, value) {
  if (menu.value !== value) menu.value = value;
}

/** Makes a double click act once, but on a control that is meant to be pressed again and again. */
export function ignoreDoubleClicks() {
  const ignore = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2 || (event.target instanceof Element && event.target.closest("[data-repeats]"))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
