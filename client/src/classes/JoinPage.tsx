import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { $api, api, bodyOf, change } from "../api/client";
import { sessionQuery, setUser } from "../api/session";
import { AuthLayout } from "../shell/AuthLayout";
import LogIn from "../shell/LogIn";
import { useLinkSecret } from "../shell/link";
import { JoiningNote, SignInLink } from "../shell/provider";
import { Form, Input, type Read, VERBATIM } from "../ui/Form";
import { NewPassword } from "../ui/Password";
import { Loaded } from "../ui/states";

/** Where a class's link leads, and where a code is typed. */
export default function JoinPage() {
  const session = useQuery(sessionQuery);
  const linked = useLinkSecret();
  const [asOther, setAsOther] = useState(false);
  const check = $api.useQuery(
    "post",
    "/classes/join/check",
    { body: { code: linked } },
    { enabled: linked !== "", gcTime: 0 },
  );
  const code = (
    <Input label="Class code" name="code" defaultValue={linked} required autoFocus={!linked} {...VERBATIM} />
  );
  const joinAsMe = async (read: Read): Promise<void> => {
    const { class: id, ...user } = await change(
      api.POST("/classes/join", { body: { code: read("code") } }),
      "/classes",
    );
    setUser(user);
    navigate(`/classes/${id}`, { replace: true });
  };
  const joinAsNew = async (read: Read): Promise<void> => {
    const body = { code: read("code"), name: read("name"), username: read("username"), password: read("password") };
    const { class: id, ...user } = await bodyOf(api.POST("/classes/join", { body }));
    setUser(user);
    navigate(`/classes/${id}`, { replace: true });
  };
  const loggedIn = session.data?.id;
  // After "I have an account" and logging in, they are the one who joins.
  const [seen, setSeen] = useState(loggedIn);
  if (seen !== loggedIn) {
    setSeen(loggedIn);
    setAsOther(false);
  }
  if (linked && check.data === undefined)
    return (
      <AuthLayout title="Join a class">
        <Loaded query={check}>{() => null}</Loaded>
        {check.error && (
          <>
            <Link href="/classes/join" className="button">
              Type another code
            </Link>
            <small>
              Already in the class? <Link href="/classes">Go to your classes</Link>
            </small>
          </>
        )}
      </AuthLayout>
    );
  return (
    <Loaded query={session}>
      {(user) =>
        !user && asOther ? (
          <LogIn />
        ) : (
          <AuthLayout title="Join a class">
            {(!user || asOther) && <SignInLink />}
            {user && !asOther ? (
              <Form key="me" submit={`Join as ${user.name}`} run={joinAsMe}>
                {code}
                {user.kind === "member" && !user.admin && <JoiningNote />}
              </Form>
            ) : (
              <Form key="new" submit="Join the class" run={joinAsNew}>
                {code}
                <Input label="Your name" name="name" help="As your teacher knows you." required autoFocus={!!linked} />
                <Input label="Username" name="username" help="Make one up. No spaces." required {...VERBATIM} />
                <NewPassword label="Password" />
              </Form>
            )}
            {!asOther && (
              <button type="button" className="button quiet" onClick={() => setAsOther(true)}>
                {user ? "That is not me" : "I already have an account, or a login card"}
              </button>
            )}
          </AuthLayout>
        )
      }
    </Loaded>
  );
}
