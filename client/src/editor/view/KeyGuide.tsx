import { Dialog } from "../../ui/Dialog";
import { showKeys } from "../input/commands";

const KEYS = [
  ["← → ↑ ↓", "Move between sentences, blocks, slots and gaps"],
  ["Any letter", "Find a block that fits here"],
  ["Ctrl+Enter", "In a slot: find a block that fits the slot"],
  ["Space", "Pick up. Then the arrow keys choose a place, and Enter puts it there"],
  ["Enter", "Everything that you can do with this block or sentence"],
  ["Escape", "Cancel"],
  ["Shift+arrows", "Select several"],
  ["Ctrl+C, X, V, D", "Copy, cut, paste, duplicate"],
  ["Delete", "Delete"],
  ["Ctrl+Z, Ctrl+Y", "Undo and redo your own changes"],
  ["Ctrl+arrows", "Move a block along, or into or out of another; move, indent or outdent a sentence"],
  ["Ctrl+Alt+M", "Comment"],
  ["Ctrl+K", "Search the blocks"],
  ["F6", "Go to the next part of the page"],
] as const;

export function KeyGuide({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl className="key-guide">
        {KEYS.map(([keys, meaning]) => (
          <div key={keys}>
            <dt>
              <kbd>{showKeys(keys)}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
