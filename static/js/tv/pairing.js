import { actAs, api } from "../api.js";
import { pause, show } from "./screen.js";

const screen = document.getElementById("pairing");

// Shows codes, a new one whenever one expires, until an owner confirms. Gives the TV's token.
export async function pair() {
  actAs(null);
  const pairing = await api("POST", "pairings");
  screen.querySelector("[data-code]").textContent = pairing.code;
  screen.querySelector("[data-url]").textContent = pairing.url.replace(/^https?:\/\//, "");
  screen.querySelector(".qr").src = pairing.qr_code;
  show(screen);
  screen.querySelector("a")?.focus();
  for (;;) {
    await pause(pairing.interval);
    try {
      const { token } = await api("POST", "pairings/token", { device_code: pairing.device_code });
      if (token) return token;
    } catch (error) {
      // Any other error may pass, and someone may be typing this code right now.
      if (error.status === 410) return pair();
    }
  }
}
