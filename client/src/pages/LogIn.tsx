import { $api } from "../api/client";
import { setUser } from "../api/session";

export default function LogIn() {
  const logIn = $api.useMutation("post", "/session", { onSuccess: setUser });
  const submit = (form: FormData): void =>
    logIn.mutate({ body: { username: String(form.get("username")), password: String(form.get("password")) } });
  return (
    <main>
      <h1>Log in</h1>
      <form action={submit}>
        <label>
          Username <input className="input" name="username" required />
        </label>
        <label>
          Password <input className="input" name="password" type="password" required />
        </label>
        <button type="submit" className="button primary">
          Log in
        </button>
        <p role="alert">{logIn.error?.detail}</p>
      </form>
    </main>
  );
}
