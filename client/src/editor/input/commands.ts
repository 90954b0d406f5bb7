import { toItem } from "../../model/file";
import type { Node } from "../../model/node";
import { after, cargoOf, type Target, TO_TRASH, TO_TRAY } from "../../model/placing";
import { holdsRow, isSlot, slotName } from "../../model/registry";
import { type Option, openInsert, openMoveToPage } from "../state/menus";
import type { Session } from "../state/session";
import { pickUp } from "./carrying";
import { copy, cut, paste } from "./clipboard";

/** Something to do with the selection. The keys, the menu and the action bar all come from here. */
interface Command {
  label: string;
  /** As `keyName` spells it. */
  keys?: string;
  /** Offered to those who cannot edit, too. */
  harmless?: boolean;
  run(): void;
}

const IS_APPLE = /Mac|iP/.test(navigator.platform);

export const showKeys = (keys: string): string => (IS_APPLE ? keys.replaceAll("Ctrl", "⌘") : keys);

/** What can be done with the selection as it is now. */
export function commandsFor(session: Session): Command[] {
  const nodes = session.selected;
  const [first] = nodes;
  if (!first) return [];
  const last = nodes.at(-1) as Node;
  const moveTo = (target: Target) => () => void session.put(cargoOf(nodes), target);
  const [previous, next] = [session.viewport.beside(first, -1), session.viewport.beside(last, 1)];
  const loose = first.parent === session.tree.tray;
  const [back, forward] = first.isSentence ? ["up|↑", "down|↓"] : ["left|←", "right|→"];
  const nudge = (way: string, target: Target): Command => {
    const [word, arrow] = way.split("|");
    return { label: `Move ${word}`, keys: `Ctrl+${arrow}`, run: moveTo(target) };
  };
  const duplicate = (): void => {
    const cargo = { items: nodes.map(toItem) };
    if (last.isInner || session.put(cargo, after(last)).length === 0) pickUp(session, cargo);
  };
  const commands: (Command | false | undefined)[] = [
    { label: "Move", keys: "Space", run: () => pickUp(session, cargoOf(nodes)) },
    { label: "Duplicate", keys: "Ctrl+D", run: duplicate },
    { label: "Delete", keys: "Delete", run: moveTo(TO_TRASH) },
    session.host.project.role !== "viewer" && {
      label: "Comment",
      keys: "Ctrl+Alt+M",
      harmless: true,
      run: () => session.showComments(first, "write"),
    },
    ...(first.isSentence && !loose ? sentenceCommands(session, nodes) : []),
    !loose && previous && nudge(back, { ...after(previous), before: previous.id }),
    !loose && next && nudge(forward, after(next)),
    first.isSentence &&
      !loose &&
      previous && { label: "Indent", keys: "Ctrl+→", run: moveTo({ parent: previous.id, slot: "sub" }) },
    first.isSentence &&
      first.parent?.isSentence && { label: "Outdent", keys: "Ctrl+←", run: moveTo(after(first.parent)) },
    ...(loose ? [] : rowCommands(session, nodes, previous)),
    { label: "Copy", keys: "Ctrl+C", harmless: true, run: () => copy(session) },
    { label: "Cut", keys: "Ctrl+X", run: () => cut(session) },
    { label: "Paste", keys: "Ctrl+V", run: () => paste(session) },
    !loose && { label: "Put with the loose blocks", run: moveTo(TO_TRAY) },
    { label: "Select more", harmless: true, run: () => selectMore(session) },
  ];
  return commands.filter((command): command is Command => Boolean(command && (command.harmless || session.canEdit)));
}

/** Into the block before, if it has a row that welcomes them, and out of the block around. */
function rowCommands(session: Session, nodes: Node[], previous: Node | undefined): Command[] {
  const first = nodes[0] as Node;
  const rows = session.catalog.type(previous?.kind)?.content.filter(isSlot).filter(holdsRow) ?? [];
  const into = previous ? rows.map((row) => ({ parent: previous.id, slot: slotName(row) })).reverse() : [];
  const out = first.isInRow ? [after(first.parent as Node)] : [];
  const move = (label: string, keys: string, targets: Target[]): Command[] => {
    const target = targets.find((place) => session.welcomes(cargoOf(nodes))(place));
    return target ? [{ label, keys, run: () => void session.put(cargoOf(nodes), target) }] : [];
  };
  return [...move("Move into the block before", "Ctrl+↑", into), ...move("Move out of its block", "Ctrl+↓", out)];
}

function selectMore(session: Session): void {
  session.selectingMore = true;
  session.select(session.selected);
  session.notices.announce("Tap or click the others that you want.");
}

function sentenceCommands(session: Session, sentences: Node[]): Command[] {
  const first = sentences[0] as Node;
  const write = (field: "name" | "note") => () => {
    session.viewport.fold([first], false);
    session.typing.begin(first, field);
    session.focus.go(`${first.id}|${field}`);
  };
  const flip = (field: "disabled" | "otherwise", on: string, off: string, keys?: string): Command => {
    const value = first.flag(field) ? undefined : true;
    const label = value ? on : off;
    const run = (): void => {
      session.edit(label.toLowerCase(), (gesture) => {
        for (const sentence of sentences) gesture.setValue(sentence, field, value);
      });
      session.notices.announce(`Done: ${label}.`);
    };
    return { label, keys, run };
  };
  const folded = session.viewport.folded.has(first.id);
  const fold = (): void => {
    session.viewport.fold(sentences, !folded);
    session.notices.announce(folded ? "Expanded." : "Collapsed.");
  };
  return [
    { label: first.text("name") ? "Rename" : "Give it a name", keys: "F2", run: write("name") },
    { label: first.text("note") ? "Change the note" : "Add a note", keys: "Shift+F2", run: write("note") },
    flip("disabled", "Turn off", "Turn on", "Ctrl+/"),
    flip("otherwise", "Make it an “otherwise”", "Remove “otherwise”"),
    { label: "Put on a page…", run: () => openMoveToPage(session, sentences) },
    { label: folded ? "Expand" : "Collapse", keys: "Ctrl+.", harmless: true, run: fold },
  ];
}

/** Opens the menu of the selection that a node is in. */
export function openMenu(session: Session, node: Node, anchor = node.id): void {
  if (!session.selection.has(node)) session.select([node]);
  const slots = session.canEdit && session.selection.size === 1 ? slotOptions(session, node) : [];
  session.focus.rest(node);
  session.open({
    anchor,
    label: "Actions",
    options: () => [...commandsFor(session), ...slots],
  });
}

function slotOptions(session: Session, node: Node): Option[] {
  return (session.catalog.type(node.kind)?.content ?? []).flatMap((slot) =>
    "id" in slot
      ? {
          label: `Put a block in “${slot.label}”…`,
          run: () => openInsert(session, node.id, { parent: node.id, slot: slotName(slot) }),
        }
      : [],
  );
}
