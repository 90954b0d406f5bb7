// The features that TypeScript files use. It goes by types, so it tells an iterator's `map` from an array's.

import ts from "typescript";

/** TypeScript's names for what MDN files under another. */
const ownerName = (name) =>
  name
    .replace(/^Readonly|Constructor$/, "")
    .replace(/^IteratorObject$/, "Iterator")
    .replace(/^(Big)?(Int|Uint|Float)\d+\w*Array$/, "TypedArray");

/** `a.b?.()`, `a.b?.c` and `typeof b` ask whether `b` is there, and `"b" in a` does for its whole file. */
function isGuarded(name) {
  if (name.getSourceFile().text.includes(`"${name.text}" in `)) return true;
  const use = name.parent.name === name ? name.parent : name;
  return ts.isTypeOfExpression(use.parent) || (use.parent.questionDotToken && use.parent.expression === use);
}

export function* usesInScripts(files, options, isSuspect) {
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();

  const isBuiltIn = (symbol) =>
    symbol?.declarations?.some((declaration) => program.isSourceFileDefaultLibrary(declaration.getSourceFile()));

  function* namesOf(type) {
    if (type.symbol) yield ownerName(type.symbol.name);
    for (const part of type.types ?? (type.target ?? type).getBaseTypes() ?? []) yield* namesOf(part);
  }

  const globals = (name) => [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`];

  function members(object, name) {
    const type = checker.getApparentType(checker.getTypeAtLocation(object).getNonNullableType());
    const parts = type.isUnion() ? type.types : [type];
    if (!parts.some((part) => isBuiltIn(part.getProperty(name)))) return [];
    const spelled = object.getText();
    const owned = (owner) => [`api.${owner}.${name}`, `javascript.builtins.${owner}.${name}`];
    return [
      `api.${spelled}.${name}_static`,
      ...[spelled, ...namesOf(type)].flatMap((owner) => (owner === "Window" ? globals(name) : owned(owner))),
    ];
  }

  function featuresAt(node) {
    const { parent, text } = node;
    if (ts.isJsxAttribute(parent)) {
      const [tag, attribute] = [parent.parent.parent.tagName.getText(), text.toLowerCase()];
      return /^[a-z]/.test(tag) ? [`html.global_attributes.${attribute}`, `html.elements.${tag}.${attribute}`] : [];
    }
    if (parent.tagName === node) return ts.isJsxClosingElement(parent) ? [] : [`html.elements.${text}`];
    if (isGuarded(node)) return [];
    if (ts.isPropertyAccessExpression(parent) && parent.name === node) return members(parent.expression, text);
    if (ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === node) {
      return members(parent.parent, text);
    }
    return isBuiltIn(checker.getSymbolAtLocation(node)) ? globals(text) : [];
  }

  for (const file of files) {
    const source = program.getSourceFile(file);
    const nodes = [source];
    for (const node of nodes) {
      if (!ts.isTypeNode(node)) node.forEachChild((child) => void nodes.push(child));
      if (!ts.isIdentifier(node) || !isSuspect(node.text)) continue;
      const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
      for (const feature of new Set(featuresAt(node))) yield { file, line, feature };
    }
  }
}
