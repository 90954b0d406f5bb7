import { Catalog } from "../model/catalog";
import type { Category, Definition, ProjectData } from "../model/registry";
import { say } from "../model/speech";
import { Preview } from "./view/Preview";

interface Props {
  category: Category;
  block: Definition;
  data: ProjectData;
  /** The project's other categories, for default blocks that come from them. */
  others?: Category[];
}

/** A block definition as the sidebar would show it. It needs no editor around it, and loads none. */
export function BlockPreview({ category, block, data, others = [] }: Props) {
  const catalog = new Catalog({ categories: [...others, { ...category, blocks: [...category.blocks, block] }] }, data);
  const template = catalog.template(`${category.id}.${block.id}`);
  return (
    <span role="img" aria-label={say(catalog, template)}>
      <Preview catalog={catalog} block={template} />
    </span>
  );
}
