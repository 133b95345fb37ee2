// Sets up the player of the watch page, which shows unpublished videos too.

import { setUpPlayer } from "./player.js";
import { showStoryboard } from "./storyboard.js";

const video = document.querySelector(".stage video");
if (video) {
  video.preload = "metadata";
  setUpPlayer(video);
  showStoryboard(document.querySelector(".storyboard"), video);
}
