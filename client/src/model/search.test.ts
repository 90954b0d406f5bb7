import { expect, test } from "vitest";
import { Catalog } from "./catalog";
import { search } from "./search";
import { say } from "./speech";

const files = import.meta.glob("../../../res/Scripting/blocks/*.json", { eager: true, import: "default" });
const categories = Object.values(files).map(({ category, blocks }) => ({
  ...category,
  blocks: Object.entries(blocks).map(([id, block]) => ({ id, show_name: true, content: [], ...block })),
}));
const catalog = new Catalog(
  { categories },
  {
    sounds: [
      { id: "s1", name: "Ouch" },
      { id: "s2", name: "Coin" },
      { id: "s3", name: "Big bang" },
    ],
    prefabs: [
      { id: "p1", name: "Ghost" },
      { id: "p2", name: "Coin" },
    ],
    variables: [{ id: "v1", name: "Level" }],
  },
);
const keys = ({ holds }) => (holds === "key" ? [{ id: "lives", name: "lives" }] : []);

test.each([
  ["key left", "Key Left is pressed"],
  ["KEY  lef", "Key Left is pressed"],
  ["left key", "Key Left is pressed"],
  ["key h", "Key H is pressed"],
  ["key held left", "Key Left is held"],
  ["key left is held", "Key Left is held"],
  ["key hel", "Key Right is held"],
  ["play coin", "Play sound Coin"],
  ["pl big bang", "Play sound Big bang"],
  ["play bang", "Play sound Big bang"],
  ["play boing", "Play sound empty sound"],
  ["wait", "Wait 1 seconds"],
  ["wait 2", "Wait 2 seconds"],
  ["wait 0,5 sec", "Wait 0.5 seconds"],
  ["wait until", "Wait until false"],
  ["move left 3", "Move Left at speed 3"],
  ["move -3 left", "Move Left at speed -3"],
  ["create 3 coin", "Create 3 of Coin"],
  ["bump coin", "I bump into Coin"],
  ["set lives 3", "Set lives to 3"],
  ["set my Score to true", "Set my Score to true"],
  ["get hp of me", "Get hp of me"],
  ["change level by 2", "Change world Level by 2"],
  ["start timer 5", "Start timer timer for 5 seconds"],
  ["say Hello, world!", "Say Hello, world!"],
  ["say a joke", "Say a joke"],
  ["say 5", "Say 5"],
  ["say level 2", "Say level 2"],
  ["say hi for 3", "Say hi for 3 seconds"],
  ["tell everyone go", "Tell everyone go"],
  ["random 1 6", "Random from 1 to 6"],
  ["< 1", "0 is less than 1"],
  ["<5", "0 is less than 5"],
  ["unknown < 5", "0 is less than 5"],
  ["lives < 1", "Get lives is less than 1"],
  ["if Lives=level", "Get lives equals World Level"],
  ["get high score >= 1", "Get high score is at least 1"],
  ["get lives < 1", "Get lives is less than 1"],
  ["get lives", "Get lives"],
  ["set lives", "Set lives to 0"],
  ["set li 3", "Set li to 3"],
  ["set lives = 3", "Set lives to 3"],
  ["set lives=3", "Set lives to 3"],
  ["set level = 3", "Set world Level to 3"],
  ["set lives += 1", "Set lives to 0"],
  ["set lives = lives + 1", "Set lives to 0"],
  ["set done true", "Set done to true"],
  ["set hero Bob", "Set name to 0"],
  ["tell everyone game over", "Tell everyone game over"],
  ["say 1 + 1 = 2", "Say 1 + 1 = 2"],
  ["wait 1 000", "Wait 1000 seconds"],
  ["wait 2 500", "Wait 2500 seconds"],
  ["wait 2 secs", "Wait 2 seconds"],
  ["wait 500 ms", "Wait 1 seconds"],
  ["random 1 100", "Random from 1 to 100"],
  ["random 1 000 2 500", "Random from 1000 to 2500"],
  ["when key left is pressed", "Key Left is pressed"],
  ["when it st", "When it stops"],
  ["2>=3", "2 is at least 3"],
  ["!= 3", "0 does not equal 3"],
  ["= 3", "0 equals 3"],
  ["* 2", "0 times 2"],
  ["- 2", "0 minus 2"],
  ["/", "0 divided by 0"],
  ["repeat 5", "Repeat 5 times empty actions"],
  ["while", "While false empty actions"],
  ["for each enemy", "For each enemy in Get items empty actions"],
  ["make variable top speed = 3", "Make variable top speed equals 3"],
  ["set variable n 3", "Set variable n to 3"],
  ["list red, green", "List red, green"],
  ["set item 2", "Set item 2 of my items to 0"],
  ["wb.wbset", "Set name to 0"],
])("a search for “%s” offers “%s” first", (typed, words) => {
  expect(say(catalog, search(catalog, typed, keys)[0].block)).toBe(words);
});

test("a choice alone finds no block", () => {
  expect(search(catalog, "bang")).toHaveLength(0);
});

test("a block's name finds it first, as it comes", () => {
  for (const { name, kind } of catalog.blocks) {
    expect(search(catalog, name)[0].block, name).toEqual(catalog.template(kind));
  }
});
