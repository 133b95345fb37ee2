// Reports a viewing when it starts, and its watch time as it goes on and when it ends.

import { api } from "./api.js";

const REPORT_EVERY_SECONDS = 10;

// Gives a function that sends the last report, for a player that goes on to another video.
export function reportPlays(player, videoId) {
  const listening = new AbortController();
  let starting = null;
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

  async function report() {
    tally();
    if (!play || watched === reported) return;
    reported = watched;
    const progress = { watched, position: player.currentTime };
    await api("PUT", `videos/${videoId}/plays/${play.id}`, progress).catch(() => (reported = -1));
  }

  function on(target, event, listener) {
    target.addEventListener(event, listener, { signal: listening.signal });
  }

  on(player, "playing", () => {
    tally();
    starting ??= api("POST", `videos/${videoId}/plays`).then(
      (started) => (play = started),
      () => {},
    );
  });
  on(player, "timeupdate", () => {
    tally();
    if (watched - reported >= REPORT_EVERY_SECONDS) report();
  });
  on(player, "waiting", tally);
  on(player, "pause", report);
  on(document, "visibilitychange", report);
  on(window, "pagehide", report);

  return async () => {
    listening.abort();
    await starting;
    await report();
  };
}
