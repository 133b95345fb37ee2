// "Not interested" and "Hide this creator" on the feed's cards, with a moment to undo.

import { api, toast } from "./api.js";

const list = document.querySelector("[data-list]");

function fail(error) {
  toast(error.message);
}

function dismiss(button) {
  const { dismiss: path, creator, done } = button.dataset;
  const buttons = creator ? list.querySelectorAll(`[data-creator="${creator}"]`) : [button];
  const hide = (hidden) => buttons.forEach((each) => (each.closest("li").hidden = hidden));
  const undo = () => api("DELETE", path).then(() => hide(false), fail);
  api("PUT", path).then(() => {
    hide(true);
    toast(done, undo);
  }, fail);
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.dismiss) dismiss(target);
  for (const menu of document.querySelectorAll(".card-menu[open]")) {
    if (target.dataset.dismiss || !menu.contains(target)) menu.open = false;
  }
});
