import type { Schemas } from "../../api/client";
import { Copyable } from "../../ui/Copyable";
import { ask } from "../../ui/Dialog";
import { Form, Input } from "../../ui/Form";
import { showDate } from "../../ui/words";

/** A personal token has no maker. */
type Token = Schemas["Token"] & Partial<Schemas["MadeToken"]>;

interface Props {
  tokens: Token[];
  /** The one that was just made, whose secret can still be shown. */
  fresh: Schemas["NewToken"] | undefined;
  example: string;
  create(name: string): Promise<unknown>;
  revoke(id: string): Promise<unknown>;
}

/** Makes, lists and revokes tokens: a person's, or a project's. */
export function Tokens({ tokens, fresh, example, create, revoke }: Props) {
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
          <TokenRow key={token.id} token={token} revoke={revoke} />
        ))}
      </ul>
    </>
  );
}

function originOf({ created_at, maker, maker_erased }: Token): string {
  const date = showDate(created_at);
  if (maker === undefined) return `Made ${date}`;
  if (maker) return `Made ${date} by ${maker.name} (${maker.username})`;
  return maker_erased ? `Made ${date} by an erased account` : `Made ${date}, before makers were recorded`;
}

interface RowProps {
  token: Token;
  /** Stands under its name. */
  detail?: string;
  warning?: string;
  revoke(id: string): Promise<unknown>;
}

export function TokenRow({
  token,
  detail,
  revoke,
  warning = "Whatever uses this token stops working at once. This cannot be undone.",
}: RowProps) {
  const askToRevoke = (): void =>
    ask({
      title: `Revoke “${token.name}”?`,
      body: <p>{warning}</p>,
      submit: "Revoke",
      danger: true,
      run: () => revoke(token.id),
    });
  return (
    <li>
      <div className="wide">
        <b>{token.name}</b>
        {detail && <small>{detail}</small>}
        <small>{originOf(token)}</small>
      </div>
      <button type="button" className="button danger" aria-label={`Revoke ${token.name}`} onClick={askToRevoke}>
        Revoke
      </button>
    </li>
  );
}
