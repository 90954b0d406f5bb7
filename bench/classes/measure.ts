// Times a class's busiest moments. Run with `npx playwright test -c bench/classes`.

import { block } from "../../tests/browser/editor";
import { SOLUTION } from "../../tests/browser/lesson";
import { expect, PASSWORD, test, type User } from "../../tests/browser/studio";

const RUNS = 5;

async function report(what: string, run: (index: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let index = 0; index < RUNS; index++) times.push(Math.round(await run(index)));
  times.sort((one, other) => one - other);
  console.log(`${what}: median ${times[RUNS >> 1]} ms, slowest ${times.at(-1)} ms`);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

class Lesson {
  private static students = 0;

  private constructor(
    private url: string,
    private code: string,
    readonly assignment: string,
  ) {}

  static async set(teacher: User, url: string): Promise<Lesson> {
    const group = await (await teacher.api("POST", "/classes", { name: "Class" })).json();
    const form = { lesson: "coin-dash", palette: null };
    const { id } = await (await teacher.api("POST", `/classes/${group.id}/assignments`, form)).json();
    return new Lesson(url, group.code, `/assignments/${id}`);
  }

  private async call(method: string, path: string, cookie: string, body: object): Promise<Response> {
    const headers = { cookie, "If-Match": "*" };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  /** Gives their cookies. */
  join(count: number): Promise<string[]> {
    const join = async (): Promise<string> => {
      const form = { code: this.code, username: `player${++Lesson.students}`, password: PASSWORD };
      return (await this.call("POST", "/classes/join", "", form)).headers.get("set-cookie").split(";")[0];
    };
    return Promise.all(Array.from({ length: count }, join));
  }

  async start(cookie: string): Promise<string> {
    return (await (await this.call("POST", `${this.assignment}/start`, cookie, {})).json()).project;
  }

  async write(cookie: string, sentences: object[]): Promise<void> {
    await this.call("PUT", `/projects/${await this.start(cookie)}/scripts/player.json`, cookie, {
      format: 1,
      sentences,
    });
  }
}

test("joining", async ({ logIn, studio }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const joined: [Lesson, string[]][] = [];
  await report("30 students join at once", async () => {
    const lesson = await Lesson.set(teacher, studio.url);
    return timed(async () => joined.push([lesson, await lesson.join(30)]));
  });
  await report("30 students press Start at once", (run) => {
    const [lesson, students] = joined[run];
    return timed(() => Promise.all(students.map((student) => lesson.start(student))));
  });
});

test("checks", async ({ logIn, studio }) => {
  const teacher = await logIn("Teacher", { admin: true });
  const lesson = await Lesson.set(teacher, studio.url);
  const students = await lesson.join(30);
  for (const student of students) await lesson.write(student, SOLUTION);
  let round = 0;
  const checkAll = async (failures: number): Promise<number> => {
    // New text each time, so that no stored result is used.
    const prose = `// ${++round}\nhold("right"); run(60); if (wbget(world, "score") != 1) fail();`;
    const checks = Array.from({ length: 10 }, (_, index) => ({ name: `Check ${index}`, prose }));
    await teacher.api("PATCH", lesson.assignment, { checks });
    let table = "";
    const time = await timed(async () => {
      table = await (await teacher.api("GET", `${lesson.assignment}/results.csv`)).text();
    });
    expect([table.split(",pass").length - 1, table.split(",fail").length - 1]).toEqual([300 - failures, failures]);
    return time;
  };
  await report("10 checks of 60 ticks on 30 projects", () => checkAll(0));
  await lesson.write(students[0], [{ then: [block("functions.code", "while (true) { }")] }]);
  await report("The same, when one has an endless loop", () => checkAll(10));
});

for (const size of [40, 400]) {
  test(`a wall of ${size}`, async ({ logIn, studio }) => {
    const teacher = await logIn("Teacher", { admin: true });
    const lesson = await Lesson.set(teacher, studio.url);
    for (const student of await lesson.join(size)) await lesson.write(student, SOLUTION);
    await teacher.api("GET", `${lesson.assignment}/results.csv`);
    await report(`Wall of ${size}, the request`, () => timed(() => teacher.api("GET", `${lesson.assignment}/wall`)));

    const { page } = teacher;
    const devtools = await teacher.context.newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async (): Promise<number> => {
      const { metrics } = await devtools.send("Performance.getMetrics");
      return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    };
    const cpu: number[] = [];
    await report(`Wall of ${size}, from the click to the picture`, async () => {
      // A fresh page, so that neither the wall's code nor its data is in memory.
      await page.goto("/classes");
      await page.getByRole("link", { name: "Class", exact: true }).click();
      const link = await page.getByRole("link", { name: "Coin Dash" }).elementHandle();
      const before = await busy();
      const time = await link.evaluate(async (link: HTMLElement, size) => {
        const start = performance.now();
        link.click();
        while (document.querySelectorAll(".tile .progress").length < size) await new Promise(requestAnimationFrame);
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        return performance.now() - start;
      }, size);
      cpu.push((await busy()) - before);
      return time;
    });
    await report(`Wall of ${size}, the page's main thread meanwhile`, async (run) => cpu[run]);
  });
}
