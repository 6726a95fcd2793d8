import type { DOMElement } from 'ink';

export type Point = { x: number; y: number };

/** What the mouse does within a box. A click's point counts from the box's corner. */
export type Handlers = { onClick?(at: Point): unknown; onWheel?(direction: 1 | -1): unknown };

/** The boxes on show that answer the mouse. */
export class Targets {
  readonly #boxes = new Map<DOMElement, Handlers>();

  add(box: DOMElement, handlers: Handlers): () => void {
    this.#boxes.set(box, handlers);
    return () => void this.#boxes.delete(box);
  }

  /** The first box with that handler that holds a point of the window, and the point within it. */
  find(kind: keyof Handlers, { x, y }: Point): (Handlers & { at: Point }) | undefined {
    for (const [box, handlers] of this.#boxes) {
      const { width = 0, height = 0 } = box.yogaNode?.getComputedLayout() ?? {};
      const corner = cornerOf(box);
      const at = { x: x - corner.x, y: y - corner.y };
      if (handlers[kind] && at.x >= 0 && at.x < width && at.y >= 0 && at.y < height)
        return { ...handlers, at };
    }
    return undefined;
  }
}

function cornerOf(box: DOMElement | undefined): Point {
  if (!box?.yogaNode) return { x: 0, y: 0 };
  const { x, y } = cornerOf(box.parentNode);
  return { x: x + box.yogaNode.getComputedLeft(), y: y + box.yogaNode.getComputedTop() };
}
