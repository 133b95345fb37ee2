// One file on the upload page. It travels while its details are typed, and both outlive a reload.

import { ApiError, clearErrors, csrfToken, showErrors } from "./api.js";
import { arrived, giveUp, send } from "./tus.js";
import { offerCaptions, offerFrames } from "./upload-extras.js";

const REMEMBERED = ["title", "description", "tags", "privacy"];
const PREVIEW_PATIENCE_MS = 2000;

// One file at a time, so that the first is done soonest.
let line = Promise.resolve();

export class Draft {
  busy = false;
  #whole = false;
  #wanted = false; // "Send for review" was pressed
  #removal = new AbortController();

  // `about` has the file's name and size, and from an earlier visit its url and what was typed.
  constructor(item, key, about, site, onGone) {
    Object.assign(this, { item, key, about, site, onGone, form: item.querySelector("form") });
    const fields = this.form.elements;
    item.querySelector("[data-file-name]").textContent = about.name;
    fields.title.value = about.name.replace(/\.[^.]*$/, "").slice(0, fields.title.maxLength);
    for (const name of REMEMBERED) fields[name].value = about[name] ?? fields[name].value;
    offerFrames(this.form);
    offerCaptions(this.form);
    this.form.addEventListener("input", () => this.#remember());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#wanted = fields.send.disabled = true;
      if (this.#whole) this.#submit();
    });
    fields.discard.addEventListener("click", () => {
      this.#removal.abort();
      this.#release();
      this.#leave(false);
    });
  }

  // A browser does not let a page read a file again after a reload, so the rest has to wait.
  async recover() {
    this.#show(this.site.chooseAgain, 0);
    const bytes = await arrived(this.about.url).catch(() => null);
    if (this.busy) return;
    if (bytes === this.about.size) this.#finish();
    else this.#show(this.site.chooseAgain, bytes ?? 0);
  }

  async upload(file) {
    if (this.busy) return;
    this.busy = true;
    this.item.classList.remove("refused");
    this.#show(this.site.waiting, 0);
    try {
      if (file.size > Number(this.site.mostBytes)) throw new Error(this.site.tooLarge);
      const seconds = await this.#preview(file);
      const tooLong = Number.isFinite(seconds) && seconds > Number(this.site.mostSeconds) + 0.5;
      if (tooLong) throw new Error(this.site.tooLong);
      const turn = line.then(() => this.#transfer(file));
      line = turn.catch(() => {});
      await turn;
      this.busy = false;
      this.#finish();
    } catch (error) {
      this.busy = false;
      if (this.#removal.signal.aborted) this.#release();
      else this.#refuse(error.message);
    }
  }

  #transfer(file) {
    this.#removal.signal.throwIfAborted();
    return send(file, {
      url: this.about.url,
      signal: this.#removal.signal,
      onBegun: (url) => {
        this.about.url = url;
        this.#remember();
      },
      onSent: (bytes) => this.#show(`${Math.floor((100 * bytes) / file.size)}%`, bytes),
      onPaused: (error) => this.#show(error.status === 507 ? error.message : this.site.paused),
    });
  }

  // The duration, if this browser can read the file. The server reads many more kinds.
  #preview(file) {
    const video = this.form.querySelector("video");
    URL.revokeObjectURL(video.src);
    video.src = URL.createObjectURL(file);
    return new Promise((resolve) => {
      video.onloadedmetadata = video.onerror = () => {
        this.item.classList.toggle("previewed", video.videoWidth > 0);
        resolve(video.duration);
      };
      setTimeout(resolve, PREVIEW_PATIENCE_MS);
    });
  }

  #finish() {
    this.#whole = true;
    this.#show(this.site.whole, this.about.size);
    if (this.#wanted) this.#submit();
  }

  async #submit() {
    clearErrors(this.form);
    const body = new FormData(this.form);
    body.set("upload", this.about.url.split("/").at(-1));
    for (const name of ["cover", "captions"]) if (!this.form.elements[name].files.length) body.delete(name);
    this.busy = true;
    this.#show(this.site.checking);
    const headers = { "X-CSRFToken": csrfToken };
    const response = await fetch("/api/v1/videos", { method: "POST", headers, body }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    this.busy = this.#wanted = this.form.elements.send.disabled = false;
    if (response?.ok) return this.#leave(true);

    const { message, fields } = new ApiError(response?.status, reply);
    const { file, upload, caption_languages: languages, ...others } = fields;
    if (file ?? upload) {
      this.#release();
      return this.#refuse((file ?? upload).join(" "));
    }
    this.#show(this.site.whole);
    showErrors(this.form, { message, fields: languages ? { captions: languages } : others });
  }

  #refuse(message) {
    this.#whole = this.#wanted = this.form.elements.send.disabled = false;
    this.item.classList.add("refused");
    this.#show(message);
  }

  #show(text, bytes) {
    this.item.querySelector("[data-state]").textContent = text;
    if (bytes !== undefined) this.item.querySelector("progress").value = bytes / (this.about.size || 1);
  }

  #remember() {
    if (!this.about.url || this.#removal.signal.aborted) return;
    for (const name of REMEMBERED) this.about[name] = this.form.elements[name].value;
    localStorage.setItem(this.key, JSON.stringify(this.about));
  }

  #release() {
    if (this.about.url) giveUp(this.about.url);
    delete this.about.url;
    localStorage.removeItem(this.key);
  }

  #leave(sent) {
    localStorage.removeItem(this.key);
    URL.revokeObjectURL(this.form.querySelector("video").src);
    this.item.remove();
    this.onGone(sent);
  }
}
