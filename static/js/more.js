// Turns the "Show more" link into endless scrolling. If a page fails to load, the link still works.

import { fetchPage } from "./api.js";

const list = document.querySelector("[data-list]");
const link = document.querySelector(".more a");

async function loadMore(entries, observer) {
  if (!entries.at(-1).isIntersecting) return;
  observer.unobserve(link);
  const page = await fetchPage(link.href).catch(() => null);
  if (!page) return;
  for (const item of page.querySelectorAll("[data-list] > li")) {
    // A like may promote a video that is already on the page.
    if (!list.querySelector(`[data-video="${item.dataset.video}"]`)) list.append(item);
  }
  const next = page.querySelector(".more a");
  if (!next) return link.remove();
  link.href = next.getAttribute("href");
  observer.observe(link);
}

if (link) new IntersectionObserver(loadMore, { rootMargin: "600px" }).observe(link);
