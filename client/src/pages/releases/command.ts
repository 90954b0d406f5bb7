export const SHELLS = { posix: "macOS and Linux", powershell: "Windows (PowerShell)" };
export type Shell = keyof typeof SHELLS;

/** One word that the shell takes as it is. PowerShell ends a quotation at curly quotes too. */
export const quote = (word: string, shell: Shell): string =>
  `'${shell === "posix" ? word.replaceAll("'", "'\\''") : word.replace(/['‘’‚‛]/g, "$&$&")}'`;

interface Fetch {
  origin: string;
  project: string;
  channel: string;
  /** Without one, the command reads `PROSE_TOKEN`. */
  token?: string;
}

/** Saves the channel's bundle as `bundle.json`. */
export function curlCommand({ origin, project, channel, token }: Fetch, shell: Shell): string {
  const url = `${origin}/api/v1/projects/${project}/bundle?channel=${encodeURIComponent(channel)}`;
  const [program, variable] = shell === "posix" ? ["curl", "$PROSE_TOKEN"] : ["curl.exe", "$env:PROSE_TOKEN"];
  const header = token ? quote(`Authorization: Bearer ${token}`, shell) : `"Authorization: Bearer ${variable}"`;
  return `${program} --fail -H ${header} -o bundle.json ${quote(url, shell)}`;
}

/** Keeps the folder `scripts` up to date with the channel. An id or a token may start with a dash, hence each `=`. */
export function pullCommand({ origin, project, channel, token }: Fetch, shell: Shell): string {
  const flags = Object.entries({ server: origin, project, channel, token }).flatMap(([flag, value]) =>
    value ? quote(`--${flag}=${value}`, shell) : [],
  );
  return `prose pull scripts --watch ${flags.join(" ")}`;
}
