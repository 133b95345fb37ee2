// The cover and captions fields of an upload's form.

export function offerFrames(form) {
  const { cover, cover_time: time, frame } = form.elements;
  const video = form.querySelector("video");
  const chosen = form.querySelector("canvas");
  frame.addEventListener("click", () => {
    video.pause();
    time.value = video.currentTime.toFixed(3);
    cover.value = "";
    chosen.width = (chosen.height * video.videoWidth) / video.videoHeight;
    chosen.getContext("2d").drawImage(video, 0, 0, chosen.width, chosen.height);
    chosen.hidden = false;
  });
  cover.addEventListener("change", () => {
    time.value = "";
    chosen.hidden = true;
  });
}

export function offerCaptions(form) {
  const { captions } = form.elements;
  const list = form.querySelector("[data-languages]");
  const blank = form.querySelector("template").content.firstElementChild;
  captions.addEventListener("change", () => {
    const rows = [...captions.files].map(({ name }) => {
      const row = blank.cloneNode(true);
      const select = row.querySelector("select");
      row.querySelector("span").textContent = name;
      // As in "trip.en.srt". Otherwise nothing is guessed, and the form asks.
      const named = name.toLowerCase().split(".").slice(1, -1).at(-1);
      select.value = [...select.options].some(({ value }) => value === named) ? named : "";
      return row;
    });
    list.replaceChildren(...rows);
  });
}
