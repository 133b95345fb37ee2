import { api, toast } from "../api.js";
import { reportPlays } from "../plays.js";
import { showReactions, toggleReaction } from "../reactions.js";
import { caption, show } from "./screen.js";

const REST_SECONDS = 4;
const screen = document.getElementById("player");
const player = screen.querySelector("video");
const position = screen.querySelector("progress");
const buttons = [...screen.querySelectorAll(".buttons button")];
const [pauseButton, ...reactions] = buttons.slice(0, -1);

let resting;
function wake() {
  screen.classList.remove("resting");
  clearTimeout(resting);
  if (!player.paused) resting = setTimeout(() => screen.classList.add("resting"), 1000 * REST_SECONDS);
}

function sideways(step) {
  if (document.activeElement !== position) {
    buttons[buttons.indexOf(document.activeElement) + step]?.focus();
  } else if (player.duration) {
    player.currentTime += step * Math.min(10, player.duration / 5);
  }
}

addEventListener("keydown", wake);
for (const event of ["play", "pause"]) {
  player.addEventListener(event, () => {
    pauseButton.textContent = pauseButton.dataset[player.paused ? "paused" : "playing"];
    wake();
  });
}
player.addEventListener("timeupdate", () => (position.value = player.currentTime / player.duration || 0));
pauseButton.addEventListener("click", () => (player.paused ? player.play() : player.pause()));

function start(video, seconds) {
  player.src = `${video.video_url}#t=${seconds}`;
  player.play().catch(() => {});
}

// Plays one video. Gives whether to go on to the next, and whether the viewer endorsed this one.
async function playOne(video) {
  const stopReporting = reportPlays(player, video.id);
  let endorsed = false;
  let pending = api("GET", `videos/${video.id}/vote`).then(
    (state) => showReactions(reactions, state),
    () => {},
  );
  showReactions(reactions, {});
  for (const button of reactions) {
    button.onclick = () => {
      endorsed ||= button.name !== "dislike" && button.getAttribute("aria-pressed") !== "true";
      pending = pending.then(() => toggleReaction(reactions, button, video.id));
    };
  }
  caption(screen, video);
  screen.querySelector(".backdrop").src = video.cover_url;

  const goOn = await new Promise((done) => {
    player.onended = buttons[buttons.length - 1].onclick = () => done(true);
    let mayRetry = true;
    player.onplaying = () => (mayRetry = true);
    player.onerror = () => {
      if (mayRetry) {
        // A signed link expires during a long pause. Asking again gives a new one.
        mayRetry = false;
        return start(video, player.currentTime);
      }
      toast(document.querySelector(".toasts").dataset.unplayable);
      done(false);
    };
    show(screen, {
      left: () => sideways(-1),
      right: () => sideways(1),
      up: () => position.focus(),
      down: () => pauseButton.focus(),
      back: () => done(false),
    });
    if (!screen.contains(document.activeElement)) pauseButton.focus();
    start(video, video.resume_at || 0);
  });
  player.pause();
  await Promise.all([stopReporting(), pending]);
  return { goOn, endorsed };
}

// Plays a row from a place on, then the household's feed, until Back is pressed.
export async function watch(row, place) {
  let queue = row.videos.slice(place);
  while (queue.length) {
    const { goOn, endorsed } = await playOne(queue.shift());
    if (!goOn) break;
    // After a like, the feed leads with that video's neighbours.
    if (endorsed || !queue.length) queue = (await api("GET", "feed?limit=10")).results;
  }
  player.removeAttribute("src");
  player.load();
}
