import { Link } from "wouter";

interface Props {
  label: string;
  base: string;
  /** By the last part of their addresses, which is empty for the first. */
  sections: Record<string, string>;
  current: string;
}

/** The links between the pages of a class, or of an assignment. */
export const Sections = ({ label, base, sections, current }: Props) => (
  <nav className="tabs" aria-label={label}>
    {Object.entries(sections).map(([path, name]) => (
      <Link key={path} href={path ? `${base}/${path}` : base} aria-current={path === current ? "page" : undefined}>
        {name}
      </Link>
    ))}
  </nav>
);
