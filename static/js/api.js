// Calls the site's own API as the signed-in user, and shows what goes wrong.

export const csrfToken = document.querySelector("meta[name=csrf-token]").content;
const toasts = document.querySelector(".toasts");

export class ApiError extends Error {
  constructor(status, body) {
    super(body?.detail ?? toasts.dataset.offline);
    this.status = status;
    this.fields = body?.fields ?? {};
  }
}

let credentials = { "X-CSRFToken": csrfToken };

// A token outranks the browser's login, so a TV never acts as whoever is signed in beside it.
export function actAs(token) {
  credentials = token ? { Authorization: `Bearer ${token}` } : {};
}

export async function api(method, path, body) {
  const response = await fetch(`/api/v1/${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...credentials },
    body: body && JSON.stringify(body),
    keepalive: true, // lets a last report outlive its page
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok) throw new ApiError(response?.status, reply);
  return reply;
}

export function toast(text, undo) {
  const note = Object.assign(document.createElement("p"), { textContent: text });
  if (undo) {
    const button = note.appendChild(document.createElement("button"));
    button.textContent = toasts.dataset.undo;
    button.addEventListener("click", () => undo().then(() => note.remove()));
  }
  toasts.replaceChildren(note);
}

export function clearErrors(form) {
  for (const note of form.querySelectorAll(".field .errorlist")) note.remove();
}

// Puts each message under its field, or in a toast if the form has no such field.
export function showErrors(form, error) {
  clearErrors(form);
  const known = Object.entries(error.fields).filter(([name]) => form.elements[name]);
  if (!known.length) return toast(error.message);
  for (const [name, messages] of known) {
    const note = document.createElement("p");
    Object.assign(note, { className: "errorlist", role: "alert", textContent: messages.join(" ") });
    form.elements[name].closest(".field").append(note);
  }
  form.elements[known[0][0]].focus();
}

export async function fetchPage(url) {
  const response = await fetch(url);
  if (!response.ok) throw new ApiError(response.status);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
