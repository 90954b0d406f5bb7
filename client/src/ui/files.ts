/** Opens the system's file chooser. Never settles if the user cancels. */
export function chooseFile(accept: string): Promise<File> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.click();
  return new Promise((chosen) => {
    input.onchange = () => input.files?.[0] && chosen(input.files[0]);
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

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
