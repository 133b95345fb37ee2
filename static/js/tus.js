// Sends a file by the tus protocol, and carries on from where it was whenever the line breaks.

import { ApiError, csrfToken } from "./api.js";

const PART_BYTES = 8 * 2 ** 20;
const STALL_MS = 45_000;
const LONGEST_PAUSE_MS = 15_000;

// XMLHttpRequest, because fetch cannot report how much has been sent.
function request(method, url, { headers, body, signal, onSent } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    let stall = setTimeout(abort, STALL_MS);
    xhr.open(method, url);
    xhr.responseType = "json";
    const all = { "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken, ...headers };
    for (const [name, value] of Object.entries(all)) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded }) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALL_MS);
      onSent?.(loaded);
    };
    xhr.onloadend = () => {
      clearTimeout(stall);
      signal?.removeEventListener("abort", abort);
      if (xhr.status >= 200 && xhr.status < 300) resolve(xhr);
      else reject(new ApiError(xhr.status, xhr.response));
    };
    signal?.addEventListener("abort", abort);
    xhr.send(body);
  });
}

const offsetOf = (reply) => Number(reply.getResponseHeader("Upload-Offset"));

// How much of an upload has arrived, or null if it has expired.
export async function arrived(url, signal) {
  try {
    return offsetOf(await request("HEAD", url, { signal }));
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

export function giveUp(url) {
  return request("DELETE", url).catch(() => {}); // it expires by itself otherwise
}

// `url` is that of an earlier try, if there was one.
export async function send(file, { url, signal, onBegun, onSent, onPaused }) {
  for (let pause = 500; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      let offset = url ? await arrived(url, signal) : null;
      if (offset === null) {
        const headers = { "Upload-Length": file.size };
        url = (await request("POST", "/api/v1/uploads", { headers })).getResponseHeader("Location");
        offset = 0;
        onBegun(url);
      }
      while (offset < file.size) {
        const reply = await request("PATCH", url, {
          headers: { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" },
          body: file.slice(offset, offset + PART_BYTES),
          signal,
          onSent: (bytes) => onSent(offset + bytes),
        });
        offset = offsetOf(reply);
        pause = 500;
      }
      return;
    } catch (error) {
      signal.throwIfAborted();
      if (![0, 404, 408, 409, 429].includes(error.status) && error.status < 500) throw error;
      onPaused(error);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}
