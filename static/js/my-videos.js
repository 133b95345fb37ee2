import { api, fetchPage, toast } from "./api.js";
import "./more.js";

const POLL_MS = 1500;
const list = document.querySelector("[data-list]");

list?.addEventListener("click", async ({ target }) => {
  const item = target.closest("li");
  try {
    if (target.name === "retry") {
      await api("POST", `videos/${item.dataset.video}/conversion`);
      location.reload();
    } else if (target.name === "delete" && confirm(target.dataset.confirm)) {
      await api("DELETE", `videos/${item.dataset.video}`);
      item.remove();
      if (!list.children.length) location.reload();
    }
  } catch (error) {
    toast(error.message);
  }
});

async function followConversions() {
  const converting = document.querySelectorAll("[data-converting]");
  if (!converting.length) return;
  const page = document.hidden ? null : await fetchPage(location.href).catch(() => null);
  for (const item of converting) {
    const now = page?.querySelector(`[data-video="${item.dataset.video}"]`);
    if (!now) continue;
    // Only the figures while it stays in one step, so that a focused button is left alone.
    const sameStep = now.dataset.converting === item.dataset.converting;
    if (sameStep) item.querySelector(".conversion").replaceWith(now.querySelector(".conversion"));
    else item.replaceWith(now);
  }
  setTimeout(followConversions, POLL_MS);
}

followConversions();
