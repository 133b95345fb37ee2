// Chooses what a <video> from parts/player.html plays, and keeps it playing.

// HLS may start at its smallest size, so a shorter video would be half over before it was sharp.
const SHORTEST_STREAM_SECONDS = 30;

// The smallest MP4 that fills the element, unless the connection cannot carry it.
function bestMp4(video) {
  const { downlink = Infinity, saveData } = navigator.connection ?? {};
  const sources = [...video.querySelectorAll("source")].sort((a, b) => a.dataset.width - b.dataset.width);
  const carried = sources.filter(({ dataset }) => dataset.bitrate < 0.8e6 * downlink);
  if (saveData || !carried.length) return sources[0]?.src;
  const fills = ({ dataset: { width, height } }) =>
    Math.max(width / video.clientWidth, height / video.clientHeight) >= 0.9 * devicePixelRatio;
  return (carried.find(fills) ?? carried.at(-1)).src;
}

function load(video, url) {
  const { currentTime, playbackRate, paused } = video;
  video.src = url;
  Object.assign(video, { currentTime, playbackRate });
  if (!paused) video.play().catch(() => {});
}

export function setUpPlayer(video) {
  const mp4 = bestMp4(video) ?? video.src;
  const streams =
    video.dataset.seconds >= SHORTEST_STREAM_SECONDS &&
    video.canPlayType("application/vnd.apple.mpegurl") &&
    !navigator.connection?.saveData;
  video.src = (streams && video.dataset.hls) || mp4;

  // A signed link expires during a long pause, and asking the site again gives a new one.
  let retries = 1;
  video.addEventListener("playing", () => (retries = 1));
  video.addEventListener("error", () => retries-- > 0 && load(video, mp4));
}
