// TypeScript's tree of each source on stdin.
const fs = require("fs");
const ts = require("typescript");

const options = { noLib: true, noResolve: true, types: [], target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext };
// The checker finds these, though they are faults of syntax.
const isSyntactic = ({ code }) => code < 1500 || [2364, 2406, 2487, 2754, 2777, 2779, 5076, 17006].includes(code);

function isEmpty(node) {
  const isInList = ts.isBlock(node.parent) || ts.isSourceFile(node.parent) || ts.isCaseOrDefaultClause(node.parent);
  return ts.isSemicolonClassElement(node) || (ts.isEmptyStatement(node) && (isInList || ts.isModuleBlock(node.parent)));
}

function shape(node) {
  if (ts.isParenthesizedExpression(node)) return shape(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return shape(node.type);
  if (ts.isStringLiteralLike(node)) {
    const isDirective = ts.isStringLiteral(node) && ts.isExpressionStatement(node.parent);
    return JSON.stringify([node.text, isDirective]);
  }
  const parts = [];
  ts.forEachChild(node, (child) => void (isEmpty(child) || parts.push(shape(child))));
  const text = ts.isSourceFile(node) ? "" : JSON.stringify(node.text ?? node.operator ?? "");
  return `${node.kind}${text}${ts.isOptionalChain(node) ? "?" : ""}(${parts})`;
}

function tree(source) {
  const file = ts.createSourceFile("a.ts", source, options.target, true);
  if (file.parseDiagnostics.length) return "!";
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  const program = ts.createProgram(["a.ts"], options, host);
  return program.getSemanticDiagnostics(file).some(isSyntactic) ? "!" : shape(file);
}

for (const source of fs.readFileSync(0, "utf8").split("\0")) console.log(tree(source));
