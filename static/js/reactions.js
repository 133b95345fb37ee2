// The like, dislike and favorite buttons of a player. Each button is named for its reaction.

import { api, toast } from "./api.js";

export function showReactions(buttons, state) {
  for (const button of buttons) {
    const pressed = button.name === "favorite" ? state.favorite : state.vote === button.name;
    button.setAttribute("aria-pressed", Boolean(pressed));
    const count = button.querySelector("b");
    if (count) count.textContent = state[`${button.name}s`];
  }
}

export function toggleReaction(buttons, button, videoId) {
  const wanted = button.getAttribute("aria-pressed") !== "true";
  const request =
    button.name === "favorite"
      ? api(wanted ? "PUT" : "DELETE", `videos/${videoId}/favorite`)
      : api("PUT", `videos/${videoId}/vote`, { vote: wanted ? button.name : null });
  return request.then(
    (state) => showReactions(buttons, state),
    (error) => toast(error.message),
  );
}
