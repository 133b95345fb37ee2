// Fills the strip from parts/storyboard.html with frames that seek the video when pressed.

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function showStoryboard(strip, video) {
  if (!strip) return;
  const [interval, count, columns, width, height, most] = ["interval", "count", "columns", "width", "height", "most"]
    .map((name) => Number(strip.dataset[name]));
  const rows = Math.ceil(count / columns);
  const share = (place, places) => `${places > 1 ? (100 * place) / (places - 1) : 0}%`;
  for (let tile = 0; tile < count; tile += Math.ceil(count / most)) {
    const button = strip.appendChild(document.createElement("button"));
    Object.assign(button, { type: "button", textContent: clock(tile * interval) });
    Object.assign(button.style, {
      aspectRatio: `${width} / ${height}`,
      backgroundImage: `url("${strip.dataset.url}")`,
      backgroundSize: `${100 * columns}% ${100 * rows}%`,
      backgroundPosition: `${share(tile % columns, columns)} ${share(Math.floor(tile / columns), rows)}`,
    });
    button.addEventListener("click", () => {
      video.preload = "auto";
      video.currentTime = tile * interval;
    });
  }
}
