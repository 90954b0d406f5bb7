import { $api, api, change } from "../../api/client";
import { Card } from "../../ui/Card";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { matches } from "../../ui/words";
import { TokenRow } from "./Tokens";

const revoke = (token: string) =>
  change(api.DELETE("/build-tokens/{token}", { params: { path: { token } } }), "/build-tokens");

/** Every project's build tokens, for an admin. A search keeps those whose maker it finds. */
export function BuildTokens({ search }: { search: string }) {
  const query = $api.useQuery("get", "/build-tokens");
  return (
    <Loaded query={query}>
      {(all) => {
        const found = all.filter(
          ({ maker }) => matches(maker?.name ?? "", search) || matches(maker?.username ?? "", search),
        );
        return (
          found.length > 0 && (
            <Card
              title="Build tokens"
              about="A token belongs to its project, and goes on working when its maker leaves."
            >
              <Some items={found} first={20} className="rows">
                {(token) => <TokenRow key={token.id} token={token} detail={token.project_name} revoke={revoke} />}
              </Some>
            </Card>
          )
        );
      }}
    </Loaded>
  );
}
