import { expect, test } from "vitest";
import vectors from "../../../tests/vectors/placement.json";
import { fitsRow, fitsSlot } from "./placement";

/** A definition from a registry file, with the one default that the server would fill in and the test reads. */
function definition(kind) {
  const [category, id] = kind.split(".");
  return { returns: "ANY", ...vectors.categories.find((file) => file.category.id === category).blocks[id] };
}

test("the placement test agrees with the compiler's", () => {
  const answers = vectors.cases.map(({ block, at }) => {
    const slot = at.block && definition(at.block).content.find((piece) => piece.id === at.slot);
    return { block, at, fits: slot ? fitsSlot(definition(block), slot) : fitsRow(definition(block), at) };
  });
  expect(answers).toEqual(vectors.cases);
});
