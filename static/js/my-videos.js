import { api, fetchPage, toast } from "./api.js";
import "./more.js";

const list = document.querySelector("[data-list]");

list?.addEventListener("click", async ({ target }) => {
  if (target.name !== "delete" || !confirm(target.dataset.confirm)) return;
  const item = target.closest("li");
  try {
    await api("DELETE", `videos/${item.dataset.video}`);
    item.remove();
    if (!list.children.length) location.reload();
  } catch (error) {
    toast(error.message);
  }
});

async function followConversions() {
  const converting = document.querySelectorAll("[data-status=processing]");
  if (!converting.length) return;
  const page = await fetchPage(location.href).catch(() => null);
  for (const item of converting) {
    const now = page?.querySelector(`[data-video="${item.dataset.video}"]`);
    if (now && now.dataset.status !== "processing") item.replaceWith(now);
  }
  setTimeout(followConversions, 1500);
}

followConversions();
