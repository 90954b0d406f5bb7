// People's storage, on the admin's Users page.

import { api, change, type Schemas } from "../../api/client";
import { ask } from "../../ui/Dialog";
import { Input } from "../../ui/Form";
import type { Action } from "../../ui/Menu";
import { toast } from "../../ui/toast";
import { showBytes } from "../../ui/words";
import { paramsOf } from "./params";

type Account = Schemas["UserEntry"];

const MIB = 1024 * 1024;
/** The server takes no more. */
const MOST_MIB = 2 ** 30;

export function StorageUsed({ storage: { bytes, class_bytes, quota } }: Pick<Account, "storage">) {
  const isNearlyFull = Math.max(bytes, class_bytes) >= quota * 0.9;
  return (
    <small className={isNearlyFull ? "badge error" : undefined}>
      {showBytes(bytes)} of {showBytes(quota)}
      {class_bytes > 0 && `, and ${showBytes(class_bytes)} of class work`}
    </small>
  );
}

export const quotaAction = ({ name, id, storage }: Account): Action => ({
  label: "Change storage quota",
  run: () =>
    ask({
      title: `Storage quota of ${name}`,
      body: (
        <Input
          label="Quota in MiB"
          name="quota"
          type="number"
          min={0}
          max={MOST_MIB}
          step="any"
          defaultValue={storage.has_own_quota ? storage.quota / MIB : ""}
          help="Leave it empty for the server’s default. A quota below what they use deletes nothing."
        />
      ),
      submit: "Set quota",
      async run(read) {
        const bytes = read("quota") === "" ? null : Math.round(Number(read("quota")) * MIB);
        await change(api.PUT("/users/{username}/quota", { params: paramsOf({ id }), body: { bytes } }), "/users");
        toast(bytes === null ? `${name} has the default quota.` : `${name} may store ${showBytes(bytes)}.`);
      },
    }),
});
