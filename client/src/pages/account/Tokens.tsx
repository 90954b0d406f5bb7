import type { Schemas } from "../../api/client";
import { Copyable } from "../../ui/Copyable";
import { ask } from "../../ui/Dialog";
import { Form, Input } from "../../ui/Form";
import { showDate } from "../../ui/words";

interface Props {
  tokens: Schemas["Token"][];
  /** The one that was just made, whose secret can still be shown. */
  fresh: Schemas["NewToken"] | undefined;
  example: string;
  create(name: string): Promise<unknown>;
  revoke(id: string): Promise<unknown>;
}

/** Makes, lists and revokes tokens: a person's, or a project's. */
export function Tokens({ tokens, fresh, example, create, revoke }: Props) {
  const askToRevoke = ({ id, name }: Schemas["Token"]): void =>
    ask({
      title: `Revoke “${name}”?`,
      body: <p>Whatever uses this token stops working at once. This cannot be undone.</p>,
      submit: "Revoke",
      danger: true,
      run: () => revoke(id),
    });
  return (
    <>
      <Form inline submit="Create token" run={(read) => create(read("name"))}>
        <Input label="What is it for?" name="name" placeholder={example} required />
      </Form>
      <div className="stack" aria-live="polite">
        {fresh && tokens.some(({ id }) => id === fresh.id) && (
          <>
            <p>Copy “{fresh.name}” now: it is shown only this once. Keep it as secret as a password.</p>
            <Copyable label="token" text={fresh.token} />
          </>
        )}
      </div>
      <ul className="rows">
        {tokens.map((token) => (
          <li key={token.id}>
            <b className="wide">{token.name}</b>
            <small>Made {showDate(token.created_at)}</small>
            <button
              type="button"
              className="button danger"
              aria-label={`Revoke ${token.name}`}
              onClick={() => askToRevoke(token)}
            >
              Revoke
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
