import { Link } from "wouter";
import { api, bodyOf } from "../api/client";
import { setUser } from "../api/session";
import { Form, Input, type Read, VERBATIM } from "../ui/Form";
import { Password } from "../ui/Password";
import { AuthLayout } from "./AuthLayout";
import { SignInFailure, SignInLink } from "./provider";

async function logIn(read: Read): Promise<void> {
  setUser(await bodyOf(api.POST("/session", { body: { username: read("username"), password: read("password") } })));
}

export default function LogIn() {
  return (
    <AuthLayout title="Log in">
      <SignInFailure />
      <Form submit="Log in" run={logIn}>
        <Input label="Username" name="username" autoComplete="username" required autoFocus {...VERBATIM} />
        <Password
          label="Password"
          help="Forgot it? Your teacher or admin can give you a new one."
          autoComplete="current-password"
        />
      </Form>
      <SignInLink />
      <Link href="/classes/join" className="button">
        Join a class with its code
      </Link>
      <small>
        No account yet? Ask your team’s admin for an invitation link. If you have just started this server, open the
        link that it printed.
      </small>
    </AuthLayout>
  );
}
