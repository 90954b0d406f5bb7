import { Link, useLocation } from "wouter";
import { $api, api, bodyOf, statusOf } from "../../api/client";
import { setUser } from "../../api/session";
import { AuthLayout } from "../../shell/AuthLayout";
import { useLinkSecret } from "../../shell/link";
import { Form, Input, Note, type Read, VERBATIM } from "../../ui/Form";
import { NewPassword } from "../../ui/Password";
import { Loaded } from "../../ui/states";
import { messageOf } from "../../ui/words";

/** Makes an account from an invitation, or the first admin's from the link that the server prints. */
export default function Join({ asAdmin }: { asAdmin?: boolean }) {
  const [, navigate] = useLocation();
  const token = useLinkSecret();
  const check = $api.useQuery("post", "/invites/check", { body: { token } }, { enabled: token !== "", gcTime: 0 });
  const join = async (read: Read): Promise<void> => {
    const body = { token, name: read("name"), username: read("username"), password: read("password") };
    const { user, project } = await bodyOf(api.POST("/users", { body }));
    setUser(user);
    navigate(user.kind === "teacher" ? "/classes" : `/projects/${project}`, {
      replace: true,
      state: { isStarter: true },
    });
  };
  const refusal = token
    ? statusOf(check.error) === 403 && messageOf(check.error)
    : "The end of this link is missing. Copy all of it, with the part after the #.";
  const form = (
    <>
      <p className="muted">
        {asAdmin ? "This first account is the admin, who invites everyone else." : "You are invited!"} A starter project
        is waiting for you.
      </p>
      <Form submit="Create account" run={join}>
        <Input label="Your name" name="name" help="What others see." autoComplete="name" autoFocus />
        <Input
          label="Username"
          name="username"
          help="What you log in with. No spaces."
          autoComplete="username"
          required
          {...VERBATIM}
        />
        <NewPassword label="Password" />
      </Form>
    </>
  );
  return (
    <AuthLayout title={asAdmin ? "Set up your studio" : "Make your account"}>
      {refusal ? <Note tone="error">{refusal}</Note> : <Loaded query={check}>{() => form}</Loaded>}
      <small>
        Already have an account? <Link href="/">Log in</Link>
      </small>
    </AuthLayout>
  );
}
