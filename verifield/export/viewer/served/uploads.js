// Files on their way to the server. They carry on while other screens are shown.

import { toast } from "../ui/frame.js";
import { api, session } from "./api.js";

const AT_ONCE = 3;
const CLUTTER = /^(\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$)/i;

export const uploads = {
  /** Each has `file`, `type`, `sent` (a share, or null while it waits) and perhaps `error`. */
  list: [],
  onProgress: () => {},
  onSubmitted: () => {},

  add(files, type) {
    const limit = session.me.maxFileBytes;
    for (const file of files) {
      const error =
        file.size > limit ? `It is over this server's limit of ${(limit / 1e6).toLocaleString()} MB.` : null;
      this.list.push({ file, type, sent: null, error });
    }
    this.proceed();
  },

  drop(upload) {
    this.list = this.list.filter((each) => each !== upload);
    this.onProgress();
  },

  retry(upload) {
    this.drop(upload);
    this.add([upload.file], upload.type);
  },

  proceed() {
    const open = this.list.filter(({ error }) => !error);
    for (const upload of open.slice(0, AT_ONCE)) if (upload.sent === null) send(upload);
    this.onProgress();
  },
};

/** What was dropped, with each folder's files at any depth in its place. */
export async function droppedFiles({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const found = dropped.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesAt(entry) : item.getAsFile();
  });
  return (await Promise.all(found)).flat();
}

async function filesAt(entry) {
  try {
    if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
    const [reader, files] = [entry.createReader(), []];
    // A folder is listed a part at a time, until a part is empty.
    for (let part; (part = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; )
      for (const each of part) if (!CLUTTER.test(each.name)) files.push(...(await filesAt(each)));
    return files;
  } catch {
    toast(`${entry.fullPath} can't be read, and isn't uploaded.`, { status: "failed" });
    return [];
  }
}

async function send(upload) {
  const form = new FormData();
  form.set("type", upload.type);
  form.set("file", upload.file);
  upload.sent = 0;
  try {
    await api.submit(form, (share) => {
      upload.sent = share;
      uploads.onProgress();
    });
    await uploads.onSubmitted();
    uploads.drop(upload);
  } catch (error) {
    upload.error = error.message;
  }
  uploads.proceed();
}

addEventListener("beforeunload", (event) => uploads.list.some(({ error }) => !error) && event.preventDefault());
