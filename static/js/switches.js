// A button with data-switch turns the API resource that it names on and off.

import { api, toast } from "./api.js";

for (const button of document.querySelectorAll("[data-switch]")) {
  button.addEventListener("click", async () => {
    const wanted = button.ariaPressed !== "true";
    try {
      await api(wanted ? "PUT" : "DELETE", button.dataset.switch);
      button.ariaPressed = wanted;
      button.textContent = wanted ? button.dataset.on : button.dataset.off;
    } catch (error) {
      toast(error.message);
    }
  });
}
