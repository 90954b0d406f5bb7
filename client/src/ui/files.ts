import { releaseButtons } from "./accidents";

/** Kept, because a browser may collect an input that nothing refers to while its chooser is open. */
let chooser: HTMLInputElement;

/** Opens the system's file chooser. Never settles if the user cancels. */
export function chooseFile(accept: string): Promise<File> {
  chooser = Object.assign(document.createElement("input"), { type: "file", accept });
  chooser.click();
  releaseButtons();
  return new Promise((chosen) => {
    chooser.onchange = () => chooser.files?.[0] && chosen(chooser.files[0]);
  });
}

/** Unlike `File.text`, a `FileReader` follows a byte order mark. */
export function readText(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((read, failed) => {
    reader.onload = () => read(reader.result as string);
    reader.onerror = () => failed(reader.error);
  });
}

/** The browser shows its progress, writes it straight to disk, and says if it breaks off. */
export function downloadFrom(href: string, name: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  downloadFrom(href, name);
  // Safari reads it only once the user has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
