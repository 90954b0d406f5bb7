// The standalone player, for exported games and play links. `client/player/build.ts` makes one page of it.

import { createRoot } from "react-dom/client";
import { messageOf } from "../ui/words";
import { loadGame } from "./game";
import { Failure, Standalone } from "./Standalone";
import "../theme.css";
import "../ui/ui.css";
import "../ui/form.css";
import "./player.css";

// A browser that is too old has been told so, and has no root.
const element = document.getElementById("root");
if (element) {
  const root = createRoot(element);
  loadGame().then(
    (game) => {
      if (game.title) document.title = game.title;
      root.render(<Standalone game={game} />);
    },
    (error) => root.render(<Failure why={messageOf(error)} />),
  );
}
