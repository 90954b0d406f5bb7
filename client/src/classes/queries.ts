import { $api, api, change, type Schemas } from "../api/client";
import { inProject, LIVE } from "../api/queries";

export type Class = Schemas["Class"];
export type Assignment = Schemas["Assignment"];
export type Work = Schemas["Work"];
export type Tile = Schemas["Tile"];

export const inClass = (id: string) => ({ params: { path: { class: id } } });
export const inAssignment = (assignment: string) => ({ params: { path: { assignment } } });

/** A class has no socket. Its pages ask again while they are in view, which costs little when nothing has changed. */
const every = (seconds: number) => ({ refetchInterval: seconds * 1000, staleTime: 0 });

export const classesQuery = $api.queryOptions("get", "/classes", undefined, every(30));

export const classQuery = (id: string) => $api.queryOptions("get", "/classes/{class}", inClass(id), every(5));

export const studentsQuery = (id: string) =>
  $api.queryOptions("get", "/classes/{class}/students", inClass(id), every(3));

export const assignmentsQuery = (id: string) =>
  $api.queryOptions("get", "/classes/{class}/assignments", inClass(id), every(5));

export const assignmentQuery = (id: string) =>
  $api.queryOptions("get", "/assignments/{assignment}", inAssignment(id), { staleTime: 0 });

/** The names that more than one of these people have. */
export function sharedNames(people: readonly { name: string }[]): Set<string> {
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  for (const { name } of people) (seen.has(name) ? shared : seen).add(name);
  return shared;
}

/** Namesakes get their usernames too, so that a mark never goes to the wrong one. */
function tellApart(wall: Schemas["Wall"]): Schemas["Wall"] {
  const shared = sharedNames(wall.tiles.flatMap((tile) => tile.members));
  const label = (member: Tile["members"][number]) =>
    shared.has(member.name) ? { ...member, name: `${member.name} (${member.username})` } : member;
  return { ...wall, tiles: wall.tiles.map((tile) => ({ ...tile, members: tile.members.map(label) })) };
}

export const wallQuery = (id: string, seconds = 1) =>
  $api.queryOptions("get", "/assignments/{assignment}/wall", inAssignment(id), {
    ...every(seconds),
    select: tellApart,
  });

/** Nothing announces that a pause has run out, so it is also asked for now and then. */
export const taskQuery = (project: string) =>
  $api.queryOptions("get", "/projects/{project}/task", inProject(project), { ...LIVE, refetchInterval: 60_000 });

/** The project's socket says when its scripts change, but not when the teacher changes the checks' blocks. */
export const checksQuery = (project: string) =>
  $api.queryOptions("get", "/projects/{project}/checks", inProject(project), every(10));

export const changeClass = (id: string, body: Schemas["ClassChange"]): Promise<Class> =>
  change(api.PATCH("/classes/{class}", { ...inClass(id), body }), "/classes", "/classes/{class}");

export const changeAssignment = (id: string, body: Schemas["AssignmentChange"]): Promise<Assignment> =>
  change(
    api.PATCH("/assignments/{assignment}", { ...inAssignment(id), body }),
    "/assignments/{assignment}",
    "/classes/{class}/assignments",
    "/projects/{project}/checks",
  );

/** Makes a change to someone's work: a mark, a hand, a hand-in, or who is in which group. */
export const changeWork = <T>(call: Promise<{ data?: T }>): Promise<T> =>
  change(call, "/assignments/{assignment}/wall", "/projects/{project}/task");

/** The parameters of a route about one student's work, or their group's. */
export const inWork = (assignment: string, work: Work) => ({
  params: { path: { assignment, username: work.members[0]?.username ?? "" } },
});

export const namesOf = (work: Work): string => work.members.map(({ name }) => name).join(", ");

export const studentsIn = (works: Work[]): number => works.flatMap((work) => work.members).length;
