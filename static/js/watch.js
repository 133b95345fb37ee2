import { reportPlays } from "./plays.js";
import { toggleReaction } from "./reactions.js";

const videoId = document.querySelector("[data-watching]").dataset.watching;
const player = document.querySelector(".stage video");
const reactions = document.querySelector(".reactions");
const buttons = [...reactions.children];

// One request at a time, so that quick clicks land in the order they were made.
let pending = Promise.resolve();
for (const button of buttons) {
  button.addEventListener("click", () => {
    if (reactions.dataset.login) return location.assign(reactions.dataset.login);
    pending = pending.then(() => toggleReaction(buttons, button, videoId));
  });
}

reportPlays(player, videoId);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
  // Browsers refuse sound until the visitor has used the site.
  player.play().catch(() => Object.assign(player, { muted: true }).play().catch(() => {}));
}
