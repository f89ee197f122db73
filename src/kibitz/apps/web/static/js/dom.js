// Building pages. Strings only ever become text nodes, so nothing that a user wrote is read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replace an element's children. Those that are null or false are left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** An element from "tag.class.class", its attributes if it has any, and its children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(document.createElement(tag || "div"), { class: classes.join(" ").trim() || null, ...attributes }, rest);
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);
export const field = (label, control) => h("label.field", h("span", label), control);
export const tick = (label, attributes) => h("label.tick", h("input", { type: "checkbox", ...attributes }), label);
export const figure = (value, label) => h("div", h("strong", String(value)), h("span.dim", label));
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const select = (attributes, options, chosen) =>
  h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** A form whose `submit` gets its fields by name. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return h(`form${selector}`, { onsubmit }, children);
}

export function dialog(...children) {
  const element = h("dialog", { onclose: () => element.remove() }, children);
  document.querySelector("main").append(element);
  element.showModal();
  return element;
}

let fading;
export function toast(message) {
  const element = put(document.getElementById("toast"), capital(message));
  element.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (element.hidden = true), 6000);
}

/** Keys for as long as the page is shown, except while the user types. */
export function shortcuts(signal, actions) {
  const listener = (event) => {
    const isBusy = event.target.closest("textarea, select, dialog") || event.target.matches("input:not([type=checkbox])");
    if (!actions[event.key] || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  };
  document.addEventListener("keydown", listener, { signal });
}

export const remembered = (key, usual) => JSON.parse(localStorage.getItem(key)) ?? usual;
export const remember = (key, value) => localStorage.setItem(key, JSON.stringify(value));
