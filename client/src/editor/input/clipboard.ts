import { UserStorage } from "../../local/storage";
import { fromClipboard, toClipboard } from "../../model/clipboard";
import { isBlockItem, toItem } from "../../model/file";
import { isInput, isRow } from "../../model/node";
import { randomText } from "../../model/order";
import { after, cargoOf, END_OF_SCRIPT, type Target, targetOf, toCut } from "../../model/placing";
import { nameOf } from "../../model/speech";
import { stopOf } from "../state/focus";
import type { Session } from "../state/session";
import { pickUp } from "./carrying";

/** A page on plain HTTP may not read the system's clipboard from a button, so the user's tabs share one of their own. */
const KEY = "clipboard";

export function copy(session: Session, ticket?: string): void {
  const items = session.selected.map(toItem);
  const text = toClipboard(items, ticket);
  new UserStorage(session.host.user.id).write(KEY, text);
  const write = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write);
  document.execCommand("copy");
  document.removeEventListener("copy", write);
  session.notices.announce(`Copied ${nameOf(session.catalog, items)}.`);
}

export function cut(session: Session): void {
  const ticket = randomText(8);
  copy(session, ticket);
  session.put(cargoOf(session.selected), toCut(ticket));
}

/** The places that the focus and the selection point to, best first. */
export function placesAtHand(session: Session): Target[] {
  const stop = stopOf(document.activeElement);
  const focused = stop?.includes("|") ? [targetOf(stop)] : [];
  const around = (session.selected.at(-1) ?? session.focus.nodeAt(stop))?.lineage() ?? [];
  const sentence = around.find((node) => node.isSentence);
  const rows = sentence?.children("when").length === 0 ? ["when", "then"] : ["then", "when"];
  return [
    ...focused.filter(({ slot }) => isInput(slot) || isRow(slot) || ["when", "then", "sub"].includes(slot)),
    ...around.filter((node) => node.isBlock).map(after),
    ...(sentence ? [...rows.map((slot) => ({ parent: sentence.id, slot })), after(sentence)] : []),
  ];
}

/** Pastes at the focus if the clipboard fits there, and otherwise asks where. */
export function paste(session: Session, systemText = ""): void {
  const text = systemText || (new UserStorage(session.host.user.id).read<string>(KEY) ?? "");
  const cargo = fromClipboard(session.tree, text);
  const { items } = cargo;
  const places = [...placesAtHand(session), ...(items.some(isBlockItem) ? [] : [END_OF_SCRIPT])];
  const target = places.find(session.welcomes(cargo));
  if (target) session.put(cargo, target);
  else if (items.length > 0) pickUp(session, cargo);
  else if (systemText)
    session.notices.tell("That text is not blocks. Paste copied blocks, or a script’s JSON without comments.");
  else session.notices.tell("There are no blocks to paste. Copy a block or a sentence first.");
}
