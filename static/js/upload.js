import { ApiError, clearErrors, csrfToken, showErrors } from "./api.js";

const form = document.querySelector(".upload");
const { file, title, cover } = form.elements;
const preview = form.querySelector("video");
const progress = form.querySelector("progress");
const submit = form.querySelector("button");

function refuseIfTooLarge() {
  const tooLarge = file.files[0].size > Number(form.dataset.mostBytes);
  if (tooLarge) showErrors(form, { fields: { file: [form.dataset.tooLarge] } });
  return tooLarge;
}

file.addEventListener("change", () => {
  clearErrors(form);
  const [chosen] = file.files;
  preview.hidden = true;
  if (!chosen) return;
  form.querySelector("[data-file-name]").textContent = chosen.name;
  title.value ||= chosen.name.replace(/\.[^.]*$/, "").slice(0, title.maxLength);
  URL.revokeObjectURL(preview.src);
  if (!refuseIfTooLarge()) preview.src = URL.createObjectURL(chosen);
});
preview.addEventListener("loadeddata", () => (preview.hidden = !preview.videoWidth));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (refuseIfTooLarge()) return;
  const body = new FormData(form);
  if (!cover.files.length) body.delete("cover");

  // XMLHttpRequest, because fetch cannot report how much has been sent.
  const request = new XMLHttpRequest();
  request.open("POST", "/api/v1/videos");
  request.responseType = "json";
  request.setRequestHeader("X-CSRFToken", csrfToken);
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.onloadend = () => {
    submit.disabled = false;
    progress.hidden = true;
    if (request.status === 201) location.assign(form.dataset.done);
    else showErrors(form, new ApiError(request.status, request.response));
  };
  submit.disabled = true;
  progress.hidden = false;
  request.send(body);
});

addEventListener("beforeunload", (event) => submit.disabled && event.preventDefault());
