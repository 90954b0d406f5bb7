import { createRoot } from "react-dom/client";
import "./theme.css";

createRoot(document.getElementById("root") as HTMLElement).render(<h1>Prose Studio</h1>);
