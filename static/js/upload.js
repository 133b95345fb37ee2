// The upload page: takes files, gives each a form, and brings unfinished ones back after a reload.

import { Draft } from "./upload-draft.js";

const page = document.querySelector("[data-uploader]");
const list = page.querySelector(".rows");
const picker = page.querySelector(".drop input");
const prefix = `upload:${page.dataset.uploader}:`;
const drafts = new Map();

function draftFor(key, about) {
  if (!drafts.has(key)) {
    const item = page.querySelector(":scope > template").content.firstElementChild.cloneNode(true);
    list.append(item);
    const onGone = (sent) => {
      drafts.delete(key);
      if (sent && !drafts.size) location.assign(page.dataset.done);
    };
    drafts.set(key, new Draft(item, key, about, page.dataset, onGone));
  }
  return drafts.get(key);
}

function take(files) {
  for (const file of files) {
    const { name, size, lastModified } = file;
    draftFor(`${prefix}${size}:${lastModified}:${name}`, { name, size }).upload(file);
  }
}

for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
  draftFor(key, JSON.parse(localStorage[key])).recover();
}

picker.addEventListener("change", () => {
  take([...picker.files]);
  picker.value = "";
});
// Anywhere on the page, because a near miss would otherwise open the file and end every upload.
const isOurs = ({ target, dataTransfer }) => dataTransfer.types.includes("Files") && target.type !== "file";
addEventListener("dragover", (event) => isOurs(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault();
  take([...event.dataTransfer.files]);
});
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.busy)) event.preventDefault();
});
