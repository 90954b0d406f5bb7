import type { ReactNode } from "react";
import { Title } from "./Page";
import "./auth.css";

/** The frame of the pages for people who are not logged in. */
export function AuthLayout({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="auth plain">
      <Title>{title}</Title>
      <div className="pitch">
        <p className="brand">
          <img src="/icon.svg" alt="" /> Prose Studio
        </p>
        <p className="slogan">Tell your game what to do, one sentence at a time. Together.</p>
        <div className="sample card" aria-hidden="true">
          <p>
            <b>WHEN</b>
            <span className="event">
              I bump into <i>Coin</i>
            </span>
          </p>
          <p>
            <b>THEN</b>
            <span className="board">
              Change <i>score</i> by <i>1</i>
            </span>
            <span className="sound">
              Play <i>Ding</i>
            </span>
          </p>
        </div>
      </div>
      <div className="card stack">
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
