import { $api } from "../../api/client";
import { Still } from "../../stage/play/GameView";

const EMPTY = { id: "", name: "Empty", description: "No scripts and no scenes.", picture: undefined };

/** The field `example` of a form: the id of a game to start from, or nothing. */
export default function Starters() {
  const examples = $api.useQuery("get", "/examples", undefined, { staleTime: Number.POSITIVE_INFINITY }).data ?? [];
  return (
    <fieldset className="starters">
      <legend>Start from</legend>
      {[EMPTY, ...examples].map(({ id, name, description, picture }) => (
        <label key={id}>
          <input type="radio" name="example" value={id} defaultChecked={id === ""} />
          <Still frame={picture} />
          <span className="wide">
            {name} <small>{description}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
