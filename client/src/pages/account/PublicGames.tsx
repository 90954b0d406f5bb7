import { $api, api, change, type Schemas } from "../../api/client";
import { Card } from "../../ui/Card";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { matches } from "../../ui/words";
import { askToRevokeLink } from "../releases/PlayLinks";

type OpenLink = Schemas["OpenPlayLink"];

const askToRevoke = ({ id: link, project_name }: OpenLink): void =>
  askToRevokeLink(`Revoke this play link to “${project_name}”?`, () =>
    change(api.DELETE("/play-links/{link}", { params: { path: { link } } }), "/play-links"),
  );

const row = (link: OpenLink) => (
  <li key={link.id}>
    <div className="wide">
      <a href={`/play/${link.id}`} target="_blank" rel="noreferrer">
        {link.project_name}
      </a>{" "}
      <span className="badge">{link.channel}</span>
      {link.students && <small>Made by {link.students}</small>}
      <small>
        Turned on by {link.publisher_name} ({link.publisher_username})
      </small>
    </div>
    <button
      type="button"
      className="button danger"
      aria-label={`Revoke link for ${link.channel} of ${link.project_name}`}
      onClick={() => askToRevoke(link)}
    >
      Revoke
    </button>
  </li>
);

/** Every play link that is on, for an admin. A search finds one by who turned it on, by a student whose work it is, or by its pasted address. */
export function PublicGames({ search }: { search: string }) {
  const query = $api.useQuery("get", "/play-links");
  const isFound = ({ id, publisher_name, publisher_username, students }: OpenLink): boolean =>
    search.includes(id) || [publisher_name, publisher_username, students ?? ""].some((name) => matches(name, search));
  return (
    <Loaded query={query}>
      {(all) =>
        all.some(isFound) && (
          <Card title="Play links" about="Anyone who has one of these links can play its game.">
            <Some items={all.filter(isFound)} first={20} className="rows">
              {row}
            </Some>
          </Card>
        )
      }
    </Loaded>
  );
}
