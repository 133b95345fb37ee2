// The TV page: pair once, then browse rows and watch, with arrows, OK and Back alone.

import { actAs, api, toast } from "../api.js";
import { browse } from "./browse.js";
import { pair } from "./pairing.js";
import { watch } from "./player.js";
import { pause } from "./screen.js";

const TOKEN_KEY = "terminal token";
const RETRY_SECONDS = 5;

// A link may bring a token. It serves this tab only, so it cannot replace the TV's own.
if (location.hash.startsWith("#tv_")) {
  sessionStorage.setItem(TOKEN_KEY, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}

async function browseAndWatch() {
  let token = sessionStorage.getItem(TOKEN_KEY) || localStorage.getItem(TOKEN_KEY);
  if (!token) localStorage.setItem(TOKEN_KEY, (token = await pair()));
  actAs(token);
  const choice = await browse((await api("GET", "tv/rows")).results);
  if (choice) await watch(choice.row, choice.place);
}

async function main() {
  for (;;) {
    try {
      await browseAndWatch();
    } catch (error) {
      if (error.status === 401) {
        // Its owner has unpaired it.
        (sessionStorage.getItem(TOKEN_KEY) ? sessionStorage : localStorage).removeItem(TOKEN_KEY);
      } else {
        toast(error.message);
        await pause(RETRY_SECONDS);
      }
    }
  }
}

main();
