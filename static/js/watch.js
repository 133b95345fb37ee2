import { api, toast } from "./api.js";
import { reportPlays } from "./plays.js";

const videoId = document.querySelector("[data-watching]").dataset.watching;
const player = document.querySelector(".stage video");
const reactions = document.querySelector(".reactions");
const buttons = Object.fromEntries([...reactions.children].map((button) => [button.name, button]));

function show(state) {
  for (const [name, button] of Object.entries(buttons)) {
    button.ariaPressed = name === "favorite" ? state.favorite : state.vote === name;
    button.querySelector("b").textContent = state[`${name}s`];
  }
}

function toggle(button) {
  const wanted = button.ariaPressed !== "true";
  if (button.name === "favorite") return api(wanted ? "PUT" : "DELETE", `videos/${videoId}/favorite`);
  return api("PUT", `videos/${videoId}/vote`, { vote: wanted ? button.name : null });
}

// One request at a time, so that quick clicks land in the order they were made.
let pending = Promise.resolve();
for (const button of Object.values(buttons)) {
  button.addEventListener("click", () => {
    if (reactions.dataset.login) return location.assign(reactions.dataset.login);
    pending = pending.then(() => toggle(button)).then(show, (error) => toast(error.message));
  });
}

reportPlays(player, videoId);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
  // Browsers refuse sound until the visitor has used the site.
  player.play().catch(() => Object.assign(player, { muted: true }).play().catch(() => {}));
}
