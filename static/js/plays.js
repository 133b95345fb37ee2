// Reports a viewing when it starts, and its watch time as it goes on and when it ends.

import { api } from "./api.js";

const REPORT_EVERY_SECONDS = 10;

export function reportPlays(player, videoId) {
  let play = null;
  let watched = 0;
  let reported = -1;
  let playingSince = null;

  // Counts time spent playing, so that seeking and buffering add nothing and loops add up.
  function tally() {
    const now = performance.now();
    if (playingSince !== null) watched += ((now - playingSince) / 1000) * player.playbackRate;
    const playing = !player.paused && player.readyState > player.HAVE_CURRENT_DATA;
    playingSince = playing && !document.hidden ? now : null;
  }

  function report() {
    tally();
    if (!play || watched === reported) return;
    reported = watched;
    api("PUT", `videos/${videoId}/plays/${play.id}`, { watched }).catch(() => (reported = -1));
  }

  async function start() {
    play = await api("POST", `videos/${videoId}/plays`).catch(() => null);
  }

  player.addEventListener("playing", start, { once: true });
  player.addEventListener("timeupdate", () => {
    tally();
    if (watched - reported >= REPORT_EVERY_SECONDS) report();
  });
  for (const event of ["playing", "waiting"]) player.addEventListener(event, tally);
  player.addEventListener("pause", report);
  document.addEventListener("visibilitychange", report);
  addEventListener("pagehide", report);
}
