import { api, showErrors } from "./api.js";
import "./more.js";
import { setUpPlayer } from "./player.js";
import { showStoryboard } from "./storyboard.js";

const list = document.querySelector("[data-list]");
const waiting = document.querySelector("[data-waiting]");

function setUp(items) {
  for (const item of items) {
    const video = item.querySelector("video");
    setUpPlayer(video);
    showStoryboard(item.querySelector(".storyboard"), video);
  }
}

if (list) {
  setUp(list.children);
  new MutationObserver((changes) => changes.forEach(({ addedNodes }) => setUp(addedNodes))).observe(list, { childList: true });
}

list?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const item = form.closest("li");
  try {
    await api("POST", `review/${item.dataset.video}`, {
      verdict: event.submitter.value,
      revision: Number(form.dataset.revision),
      reason: form.elements.reason.value,
    });
  } catch (error) {
    showErrors(form, error);
    // Decided by someone else, or deleted: either way it no longer waits.
    if (![404, 409].includes(error.status)) return;
  }
  if (!item.isConnected) return;
  item.remove();
  waiting.textContent -= 1;
  if (!list.children.length) location.reload();
});
