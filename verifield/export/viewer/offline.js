// Starts the viewer in an exported file, which holds the result and, after it, the pictures of the pages.

import { Workspace } from "./document/workspace.js";
import { address, targetIn } from "./ui/address.js";
import { Frame } from "./ui/frame.js";

/** The viewer starts while the browser is still reading the file, so a later page may have to be waited for. */
async function embedded(id) {
  while (document.readyState === "loading" && !document.getElementById(id)?.nextSibling) {
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  return document.getElementById(id);
}

async function picture(page) {
  const element = await embedded(page.imageKey);
  if (!element) throw new Error("This file doesn't hold the page's picture.");
  const bytes = Uint8Array.from(atob(element.textContent), (character) => character.charCodeAt(0));
  return new Blob([bytes], { type: element.dataset.type });
}

const { result, queue } = JSON.parse((await embedded("document")).textContent);
const workspace = new Workspace(picture);
workspace.show(result, queue);
new Frame().show(workspace);
workspace.open(targetIn(address()));
addEventListener("hashchange", () => workspace.open(targetIn(address())));
