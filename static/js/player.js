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

export function setUpPlayer(video) {
  const mp4 = bestMp4(video) ?? video.src;
  const streams =
    video.dataset.seconds >= SHORTEST_STREAM_SECONDS &&
    video.canPlayType("application/vnd.apple.mpegurl") &&
    !navigator.connection?.saveData;
  // Chromium takes HLS segments from another origin, such as S3, only by CORS.
  if (streams) video.crossOrigin = "anonymous";
  video.src = streams ? video.dataset.hls : mp4;
  recoverWith(video, mp4);
}

// A stream may fail, and a signed link expires during a long pause. Asking again gives a new one.
function recoverWith(video, mp4) {
  let [mayRetry, wanted] = [true, false];
  video.addEventListener("play", () => (wanted = true));
  video.addEventListener("pause", () => (wanted &&= Boolean(video.error))); // an error pauses too
  video.addEventListener("playing", () => (mayRetry = true));
  video.addEventListener("error", () => {
    if (!mayRetry) return;
    mayRetry = false;
    const { currentTime, playbackRate } = video;
    Object.assign(video, { crossOrigin: null, src: mp4, currentTime, playbackRate });
    if (wanted) video.play().catch(() => {});
  });
}
