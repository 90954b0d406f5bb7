import { api, change } from "../../api/client";
import { useSharedOrigin } from "../../api/server";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { ask } from "../../ui/Dialog";
import { attempt } from "../../ui/toast";
import { type Class, changeClass, inClass } from "../queries";
import { Unreachable } from "./Unreachable";

export function JoinCode({ group: { id, code, open, archived_at } }: { group: Class }) {
  const origin = useSharedOrigin();
  if (archived_at !== null) return null;
  const askToRenew = (): void =>
    ask({
      title: "Change the class code?",
      body: <p>The old code and its link stop working for good. Students who have joined stay.</p>,
      submit: "Change the code",
      run: () => change(api.POST("/classes/{class}/code", inClass(id)), "/classes/{class}"),
    });
  return (
    <Card title="Class code" about={open ? "Students join with this. They need no email." : "Nobody new can join."}>
      <p className={open ? "class-code" : "class-code closed"}>{open ? code : "Closed"}</p>
      {open && <Copyable label="link to join" text={`${origin}/classes/join#${code}`} />}
      {open && <Unreachable />}
      <div className="line-up">
        <button type="button" className="button" onClick={() => attempt(() => changeClass(id, { open: !open }))}>
          {open ? "Close joining" : "Open joining"}
        </button>
        {open && (
          <button type="button" className="button" onClick={askToRenew}>
            Change the code
          </button>
        )}
      </div>
    </Card>
  );
}
