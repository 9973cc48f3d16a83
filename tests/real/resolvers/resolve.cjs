// Prints what TypeScript's compiler resolves each name of a project to:
// file, line, the definition's name, its file and its first line, parted by tabs.
const path = require("path");
const ts = require("typescript");

const root = path.resolve(process.argv[2]);
const configPath = path.join(root, "tsconfig.json");
const config = ts.sys.fileExists(configPath) ? ts.readConfigFile(configPath, ts.sys.readFile).config : {};
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"]);
const program = ts.createProgram(files, {
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  ...options,
});
const checker = program.getTypeChecker();

function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

function declarationsOf(name) {
  const isShorthand = ts.isShorthandPropertyAssignment(name.parent) && name.parent.name === name;
  const symbol = isShorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name);
  const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
  return (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
}

function visit(node) {
  for (const declaration of ts.isIdentifier(node) ? declarationsOf(node) : []) {
    const [here, there] = [node, declaration].map((one) => path.relative(root, one.getSourceFile().fileName));
    if (here !== there) {
      const name = declaration.name ?? declaration;
      console.log([here, lineOf(node), declaration.name?.text ?? "default", there, lineOf(name)].join("\t"));
    }
  }
  ts.forEachChild(node, visit);
}

files.forEach((file) => visit(program.getSourceFile(file)));
