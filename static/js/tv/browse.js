import { caption, show } from "./screen.js";

const REFRESH_SECONDS = 300; // the rows follow the time of day
const screen = document.getElementById("browse");
const shelf = screen.querySelector(".rows");

// Where the focus was, so that Back returns there although the rows have changed.
let focused = { title: null, place: 0 };

function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

function drawRow(row, choose) {
  const section = fromTemplate("row");
  section.querySelector("h2").textContent = row.title;
  row.videos.forEach((video, place) => {
    const tile = section.querySelector(".tiles").appendChild(fromTemplate("tile"));
    const [cover, progress] = tile.children;
    tile.setAttribute("aria-label", video.title);
    cover.src = video.cover_url;
    progress.hidden = !(video.resume_at && video.duration);
    if (!progress.hidden) progress.value = video.resume_at / video.duration;
    tile.addEventListener("click", () => choose({ row, place }));
    tile.addEventListener("focus", () => {
      focused = { title: row.title, place };
      caption(screen, video);
    });
  });
  return section;
}

// Gives the chosen row and place, or nothing when it is time to load the rows again.
export function browse(rows) {
  const rowNumber = () => Math.max(0, rows.findIndex((row) => row.title === focused.title));
  const places = new Map([[rowNumber(), focused.place]]);

  function focus(number, place = places.get(number) || 0) {
    const section = shelf.children[number];
    if (!section) return;
    const tiles = section.querySelector(".tiles").children;
    places.set(number, Math.max(0, Math.min(place, tiles.length - 1)));
    tiles[places.get(number)].focus({ preventScroll: true });
    document.activeElement.scrollIntoView({ block: "nearest", inline: "nearest" });
    shelf.scrollTop = section.offsetTop - shelf.offsetTop;
  }

  return new Promise((choose) => {
    shelf.replaceChildren(...rows.map((row) => drawRow(row, choose)));
    screen.querySelector(".nothing").hidden = rows.length > 0;
    show(screen, {
      left: () => focus(rowNumber(), focused.place - 1),
      right: () => focus(rowNumber(), focused.place + 1),
      up: () => focus(rowNumber() - 1),
      down: () => focus(rowNumber() + 1),
      back: () => focus(0, 0),
    });
    focus(rowNumber());
    setTimeout(choose, 1000 * (rows.length ? REFRESH_SECONDS : 20));
  });
}
