/** The element that an arrow key leads to: left and right go in reading order, up and down to the nearest line. */
export function neighbour(from: HTMLElement, among: HTMLElement[], arrow: string): HTMLElement | undefined {
  const forward = arrow === "→" || arrow === "↓";
  const side = forward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = among.filter((element) => from.compareDocumentPosition(element) & side);
  if (!forward) ahead.reverse();
  if (arrow === "←" || arrow === "→") return ahead[0];

  const origin = from.getBoundingClientRect();
  const sameLine = (a: DOMRect, b: DOMRect): boolean => a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const boxes = ahead
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ element, box }) => !element.contains(from) && (from.contains(element) || !sameLine(box, origin)));
  const line = boxes.filter(({ box }) => boxes[0] && sameLine(box, boxes[0].box));
  const offset = ({ box }: { box: DOMRect }): number => Math.abs(box.left - origin.left);
  return line.sort((a, b) => offset(a) - offset(b))[0]?.element;
}
