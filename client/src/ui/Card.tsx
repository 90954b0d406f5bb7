import { type CSSProperties, type ReactNode, useId } from "react";

interface Props {
  title: string;
  /** One line on what this is for. */
  about?: ReactNode;
  /** Stands beside the title. */
  action?: ReactNode;
  style?: CSSProperties;
  children?: ReactNode;
}

export function Card({ title, about, action, style, children }: Props) {
  const id = useId();
  return (
    <section className="card stack" aria-labelledby={id} style={style}>
      <div className="line-up top">
        <div className="wide">
          <h2 id={id}>{title}</h2>
          {about && <small>{about}</small>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
