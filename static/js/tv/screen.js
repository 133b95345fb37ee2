// Shows one screen at a time, and hands it the remote control's keys.

const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const BACK_KEYS = ["Escape", "Backspace", "BrowserBack", "GoBack"];
const BACK_CODES = [461, 10009]; // LG's and Samsung's remotes

let handlers = {};

// OK needs no handler: it clicks whatever has the focus.
export function show(screen, keyHandlers = {}) {
  for (const each of document.querySelectorAll("main > section")) each.hidden = each !== screen;
  handlers = keyHandlers;
}

addEventListener("keydown", (event) => {
  const isBack = BACK_KEYS.includes(event.key) || BACK_CODES.includes(event.keyCode);
  const handler = handlers[isBack ? "back" : KEYS[event.key]];
  if (handler) {
    event.preventDefault();
    handler();
  }
});

export function caption(screen, video) {
  const about = [video.creator?.name, video.why.text].filter(Boolean).join(" · ");
  screen.querySelector("[data-title]").textContent = video.title;
  screen.querySelector("[data-about]").textContent = about;
}

export function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}
