"""CPython's tree of each source on stdin."""

import ast
import sys
import warnings


class Plain(ast.NodeTransformer):
    """Takes out the differences in the tree that leave the meaning as it is."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        first = node.values[0]
        if isinstance(first, ast.BoolOp) and type(first.op) is type(node.op):
            node.values[:1] = first.values
        return node

    def visit_Delete(self, node: ast.Delete) -> ast.AST:
        if len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple):
            node.targets = node.targets[0].elts
        return self.generic_visit(node)


def tree(source: str) -> str:
    try:
        compile(source, "source", "exec")
    except (SyntaxError, ValueError):
        return "!"
    return ascii(ast.dump(Plain().visit(ast.parse(source))))


warnings.simplefilter("ignore")
for source in sys.stdin.buffer.read().decode().split("\0"):
    print(tree(source))
