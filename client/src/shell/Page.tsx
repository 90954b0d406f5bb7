import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { useUser } from "../api/session";
import { Face } from "../ui/Faces";
import { Menu } from "../ui/Menu";
import { Boundary } from "../ui/states";
import { useGuide } from "./guiding";
import { logOut } from "./logOut";

interface Props {
  /** For the browser's tab. */
  title: string;
  /** What stands in the top bar, between the logo and the account. */
  bar?: ReactNode;
  /** The class of the main area. By default it is one centred column. */
  layout?: string;
  children: ReactNode;
}

export const Title = ({ children }: { children: string }) => <title>{`${children} · Prose Studio`}</title>;

/** The frame of every page that needs a login, but for the editor, which fills the window. */
export function Page({ title, bar, layout = "column", children }: Props) {
  const user = useUser();
  const [, navigate] = useLocation();
  const guide = useGuide();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    // A screen reader notices a new page only when the focus moves into it.
    if (document.activeElement === document.body) main.current?.focus();
  }, []);
  return (
    <div className="page plain">
      <Title>{title}</Title>
      <header className="top-bar">
        <Link href="/" className="brand" aria-label="Prose Studio: home">
          <img src="/icon.svg" alt="" />
          {!bar && "Prose Studio"}
        </Link>
        {bar}
        {!bar && (user.admin || user.kind !== "member") && (
          <nav className="tabs" aria-label="Studio">
            {Object.entries({ Classes: "/classes", Projects: "/projects" }).map(([name, href]) => (
              <Link key={name} href={href} aria-current={name === title ? "page" : undefined}>
                {name}
              </Link>
            ))}
          </nav>
        )}
        <span className="me">
          <Menu
            label={`${user.name}: account`}
            actions={[
              { label: "All projects", run: () => navigate("/projects") },
              { label: "Classes", run: () => navigate("/classes") },
              { label: "Guide to a first game", run: guide.open },
              { label: "Account and theme", run: () => navigate("/account") },
              user.admin && { label: "Users", run: () => navigate("/users") },
              { label: "Log out", run: () => logOut(user) },
            ]}
          >
            <Face person={user} /> <span>{user.name}</span>
          </Menu>
        </span>
      </header>
      <main className={layout} ref={main} tabIndex={-1}>
        <Boundary>{children}</Boundary>
      </main>
    </div>
  );
}

export function Missing({ what }: { what: "page" | "project" }) {
  return (
    <Page title="Not found">
      <div className="nothing">
        <h1>This {what} is not here</h1>
        <p>
          {what === "project"
            ? "It may have been deleted, or it is not shared with you. Ask its owner to share it with your username."
            : "Check the address, or start again from your projects."}
        </p>
        <Link href="/" className="button primary">
          Go to my projects
        </Link>
      </div>
    </Page>
  );
}

/** Stands in for a page that did not load, with the ways on from there. */
export function Unavailable({ children }: { children: ReactNode }) {
  return (
    <Page title="Not loaded">
      <div className="nothing">
        <h1>This page did not load</h1>
        {children}
        <button type="button" className="button" onClick={() => history.back()}>
          Go back
        </button>
      </div>
    </Page>
  );
}
