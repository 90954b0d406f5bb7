export const THEMES = { system: "Same as this device", light: "Light", dark: "Dark" };

const KEY = "prose:theme";

export const currentTheme = (): string => document.documentElement.dataset.theme ?? "system";

/** Shows and remembers a theme; without one, the theme that this browser remembers. */
export function applyTheme(theme?: string): void {
  const { dataset } = document.documentElement;
  if (theme) dataset.theme = theme;
  try {
    if (theme) localStorage.setItem(KEY, theme);
    else dataset.theme = localStorage.getItem(KEY) ?? "system";
  } catch {
    // Where storage is forbidden, the choice lasts until the page is closed.
  }
}
