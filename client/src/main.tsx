import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client";
import { App, preload } from "./pages/App";
import { applyTheme } from "./ui/theme";
import "@fontsource-variable/nunito/index.css";
import "./theme.css";
import "./ui/ui.css";
import "./ui/form.css";
import "./ui/overlays.css";
import "./shell/page.css";

// A browser that is too old has been told so, and has no root.
const root = document.getElementById("root");
if (root) {
  applyTheme();
  preload(location.pathname);
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
}
