import { useQuery } from "@tanstack/react-query";
import { api, queryClient } from "../../api/client";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { options } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { toast } from "../../ui/toast";
import { changeWork, inAssignment, namesOf, type Tile, wallQuery } from "../queries";

const usernames = (tile: Tile): string[] => tile.members.map(({ username }) => username);
const isSettled = (tile: Tile): boolean => tile.status !== "not_started";
const isGroup = (tile: Tile): boolean => tile.members.length > 1;
const groupingOf = (tiles: Tile[]): string => tiles.filter(isGroup).map(usernames).sort().join(" ");

const fetchTiles = async (assignment: string): Promise<Tile[]> =>
  (await queryClient.fetchQuery(wallQuery(assignment))).tiles;

/** Whoever would be left alone joins the last group. */
function dealInto(size: number, students: string[]): string[][] {
  const waiting = students.map((name) => ({ name, luck: Math.random() })).sort((one, other) => one.luck - other.luck);
  const groups: string[][] = [];
  while (waiting.length > 0)
    groups.push(waiting.splice(0, waiting.length === size + 1 ? size + 1 : size).map(({ name }) => name));
  return groups;
}

export function Groups({ assignment }: { assignment: string }) {
  const tiles = useQuery(wallQuery(assignment, 5)).data?.tiles ?? [];
  const groups = tiles.filter(isGroup);
  const free = tiles.filter((tile) => !isSettled(tile)).flatMap(usernames);
  const save = (groups: string[][]): Promise<unknown> =>
    changeWork(api.PUT("/assignments/{assignment}/groups", { ...inAssignment(assignment), body: { groups } }));
  const regroup = async (next: string[][], done: string): Promise<void> => {
    const before = await fetchTiles(assignment);
    await save(next);
    const after = await fetchTiles(assignment);
    toast(done, async () => {
      const now = await fetchTiles(assignment);
      if (groupingOf(now) !== groupingOf(after))
        throw new Error("The groups have been changed since, so nothing was undone.");
      // Whoever has started stays with their work, and with those who share it.
      if (
        now.some((tile) => isSettled(tile) && !before.some((old) => String(usernames(old)) === String(usernames(tile))))
      )
        throw new Error("Students have started in their new groups, so nothing was undone.");
      await save(before.filter(isGroup).map(usernames));
    });
  };
  const byHand = (): void => {
    const numbers = tiles.flatMap(usernames).map((_, index) => String(index + 1));
    const labels = Object.fromEntries(
      numbers.slice(0, Math.max(groups.length, numbers.length / 2)).map((it) => [it, `Group ${it}`]),
    );
    ask({
      title: "Groups",
      submit: "Save groups",
      body: (
        <ul className="rows roster-preview">
          {tiles.flatMap((tile) =>
            tile.members.map(({ id, name, username }) => (
              <li key={id}>
                <label className="wide" htmlFor={id}>
                  <b>{name}</b>
                  {isSettled(tile) && <small>Has started, and stays with that work</small>}
                </label>
                <select className="input" id={id} name={username} defaultValue={groups.indexOf(tile) + 1}>
                  {options({ 0: "Alone", ...labels })}
                </select>
              </li>
            )),
          )}
        </ul>
      ),
      run: (read) => save(numbers.map((number) => tiles.flatMap(usernames).filter((name) => read(name) === number))),
    });
  };
  const menu = (
    <Menu
      label="Make groups"
      actions={[
        { label: "Choose by hand", run: byHand },
        { label: "Random pairs", run: () => regroup(dealInto(2, free), "Made random pairs.") },
        { label: "Random threes", run: () => regroup(dealInto(3, free), "Made random threes.") },
        { label: "Everyone alone", run: () => regroup([], "Everyone who has not started now works alone.") },
      ]}
    >
      <Icon name="plus" /> Make groups
    </Menu>
  );
  return (
    <Card title="Groups" action={tiles.length > 0 && menu}>
      <small>
        {groups.length === 0 && "Everyone works alone. "}A group shares one copy and one mark. Make groups before they
        start.
      </small>
      <ul className="rows">
        {groups.map((tile) => (
          <li key={tile.members[0]?.id}>{namesOf(tile)}</li>
        ))}
      </ul>
    </Card>
  );
}
