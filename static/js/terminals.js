import { api, clearErrors, showErrors, toast } from "./api.js";

const actions = {
  rename: (form, path) => api("PUT", path, { name: form.elements.name.value }),
  reset: (form, path) => api("DELETE", `${path}/history`),
  revoke: (form, path) => api("DELETE", path).then(() => form.remove()),
};

document.querySelector("main").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (submitter.dataset.confirm && !confirm(submitter.dataset.confirm)) return;
  clearErrors(form);
  try {
    if (form.dataset.terminal) {
      await actions[submitter.value](form, `me/terminals/${form.dataset.terminal}`);
      toast(submitter.dataset.done);
    } else {
      await api("POST", "me/terminals", Object.fromEntries(new FormData(form)));
      location.replace(location.pathname);
    }
  } catch (error) {
    showErrors(form, error);
  }
});
