import { expect, test } from "vitest";
import { joinPages, undoneIn } from "./entries";
import type { Entry, Page } from "./queries";

const page = (before: number | null, ...spans: [first: number, last: number][]): Page => ({
  entries: spans.map(([first, last]) => ({ first, last }) as Entry),
  before,
  earlier_files: [],
});

test("the newest page joins those that were read, with no gap and nothing twice", () => {
  const known = page(3, [8, 9], [6, 7], [3, 5]);
  expect(joinPages(page(8, [12, 12], [8, 11]), known)).toEqual(page(3, [12, 12], [8, 11], [6, 7], [3, 5]));
  // The end of a page may cut an entry short.
  expect(joinPages(page(7, [8, 10], [7, 7]), known)).toEqual(page(3, [8, 10], [6, 7], [3, 5]));
});

test("it stands alone if it does not reach them, or if it is all there is", () => {
  for (const newest of [page(20, [21, 21], [20, 20]), page(null, [8, 9], [1, 7])])
    expect(joinPages(newest, page(6, [8, 9], [6, 7]))).toBe(newest);
});

test("undoing an undo makes its source count again", () => {
  const undo = (last: number, source: number) => ({ cause: "undo", last, source }) as Entry;
  expect(undoneIn([undo(5, 4)])).toEqual(new Set([4]));
  expect(undoneIn([undo(6, 5), undo(5, 4)])).toEqual(new Set([5]));
  expect(undoneIn([undo(7, 6), undo(6, 5), undo(5, 4)])).toEqual(new Set([6, 4]));
});
