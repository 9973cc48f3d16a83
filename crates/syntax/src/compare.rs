//! Compares two sources as syntax trees, comments included, by reading both as streams in step.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::VecDeque;

use tree_sitter::{Node, Tree};

use super::forgiven::{self, Place, Role};
use super::parse::reparse;
use super::{
    Language, children, first_error_line, is_comment, line_breaks, parse, python_lines, text_of,
};

/// Lines count from 1 in the text that is being judged.
#[derive(Debug, PartialEq, Eq, Clone, Copy)]
pub enum Comparison {
    Same,
    Differs { line: usize },
    Broken { line: usize },
}

pub fn compare(language: Language, expected: &str, actual: &str) -> Comparison {
    if expected == actual {
        return Comparison::Same;
    }
    // A tree that the parser had to repair can equal that of the repaired text.
    let Some(expected_tree) =
        parse_expected(language, expected).filter(|tree| !tree.root_node().has_error())
    else {
        return Comparison::Differs { line: 1 };
    };
    let Some(actual_tree) = reparse(language, actual, expected, &expected_tree) else {
        return Comparison::Broken { line: 1 };
    };
    if let Some(line) = first_error_line(&actual_tree) {
        return Comparison::Broken { line };
    }
    let mut actual = Stream::new(language, actual, &actual_tree);
    if language == Language::Python {
        match python_lines::logical_starts(actual.source) {
            Ok(starts) => actual.python_starts = starts,
            Err(line) => return Comparison::Broken { line },
        }
    }
    let same = in_step(
        &mut Stream::new(language, expected, &expected_tree),
        &mut actual,
    );
    match actual.illegal_break {
        Some(line) => Comparison::Broken { line },
        None if same => Comparison::Same,
        None => Comparison::Differs {
            line: actual.row + 1,
        },
    }
}

/// Many replies to one task are usually graded in a row, so the last few expected trees are kept.
fn parse_expected(language: Language, source: &str) -> Option<Tree> {
    thread_local! {
        static RECENT: RefCell<VecDeque<(Language, String, Tree)>> = const { RefCell::new(VecDeque::new()) };
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some((.., tree)) = recent
            .iter()
            .find(|(known, text, _)| *known == language && text == source)
        {
            return Some(tree.clone());
        }
        let tree = parse(language, source)?;
        recent.truncate(3);
        recent.push_front((language, source.to_owned(), tree.clone()));
        Some(tree)
    })
}

fn in_step(left: &mut Stream, right: &mut Stream) -> bool {
    loop {
        match (left.next(), right.next()) {
            (Some(Event::Open(a)), Some(Event::Open(b)))
                if forgiven::kind(left.language, a) == forgiven::kind(right.language, b) =>
            {
                if text_of(a, left.source) != text_of(b, right.source) {
                    left.enter(a, Role::Counts);
                    right.enter(b, Role::Counts);
                    continue;
                }
            }
            (Some(Event::Close), Some(Event::Close)) => continue,
            (Some(Event::Token(a)), Some(Event::Token(b))) if a == b => {}
            (None, None) => return left.comments == right.comments,
            _ => return false,
        }
        // Which node holds a comment depends on spacing; the tokens round it do not.
        if left.comments != right.comments {
            return false;
        }
        left.comments.clear();
        right.comments.clear();
    }
}

enum Event<'t> {
    Open(Node<'t>),
    Close,
    Token(Cow<'t, str>),
}

enum Pending<'t> {
    Node(Node<'t>, Role),
    Ready(Event<'t>),
}

struct Stream<'t> {
    language: Language,
    source: &'t str,
    pending: Vec<Pending<'t>>,
    /// The words of the comments since the last token.
    comments: Vec<(&'t str, &'t str)>,
    python_starts: Vec<usize>,
    illegal_break: Option<usize>,
    row: usize,
}

impl<'t> Stream<'t> {
    fn new(language: Language, source: &'t str, tree: &'t Tree) -> Self {
        let pending = vec![Pending::Node(tree.root_node(), Role::Wrapper)];
        Self {
            language,
            source,
            pending,
            comments: Vec::new(),
            python_starts: Vec::new(),
            illegal_break: None,
            row: 0,
        }
    }

    fn next(&mut self) -> Option<Event<'t>> {
        loop {
            let (node, role) = match self.pending.pop()? {
                Pending::Ready(event) => return Some(event),
                Pending::Node(node, role) => (node, role),
            };
            self.row = node.start_position().row;
            let text = text_of(node, self.source);
            if is_comment(node.kind()) {
                self.comments.extend(forgiven::comment_words(text));
            } else if role != Role::Counts {
                self.enter(node, role);
            } else if let Some(value) = forgiven::string_value(self.language, node, self.source) {
                return Some(Event::Token(value));
            } else if node.child_count() > 0 {
                return Some(Event::Open(node));
            } else if !text.trim().is_empty() || node.kind() == "string_fragment" {
                return Some(Event::Token(text.into()));
            }
        }
    }

    /// Queues what `node` holds, last first.
    fn enter(&mut self, node: Node<'t>, role: Role) {
        let (language, source) = (self.language, self.source);
        let all = children(node);
        let is_code =
            |child: &Node| !is_comment(child.kind()) && child.kind() != "line_continuation";
        let parts: Vec<Node> = all.iter().copied().filter(is_code).collect();
        let illegal =
            || line_breaks::illegal_break(language, node, &parts, source, &self.python_starts);
        self.illegal_break = self.illegal_break.or_else(illegal);
        if role == Role::Counts {
            self.pending.push(Pending::Ready(Event::Close));
        }
        let (mut index, mut end) = (parts.len(), node.end_byte());
        for child in all.into_iter().rev() {
            self.queue_hidden_token(child.end_byte(), end);
            end = child.start_byte();
            let child_role = if is_code(&child) {
                index -= 1;
                let is_bracket = role == Role::Brackets && (index == 0 || index + 1 == parts.len());
                let place = Place {
                    language,
                    source,
                    parent: node,
                    parts: &parts,
                    index,
                };
                if is_bracket {
                    Role::Ignored
                } else {
                    place.role()
                }
            } else if is_comment(child.kind()) {
                Role::Counts
            } else {
                Role::Ignored
            };
            if child_role != Role::Ignored {
                self.pending.push(Pending::Node(child, child_role));
            }
        }
        self.queue_hidden_token(node.start_byte(), end);
    }

    /// Some grammars give an operator no node; it shows only as text between two others.
    fn queue_hidden_token(&mut self, start: usize, end: usize) {
        let is_spacing = |c: char| c.is_whitespace() || matches!(c, ';' | '\\' | '\u{feff}');
        let text = self
            .source
            .get(start..end)
            .unwrap_or_default()
            .trim_matches(is_spacing);
        if !text.is_empty() {
            self.pending.push(Pending::Ready(Event::Token(text.into())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::*;
    use super::*;

    #[test]
    fn formatting_is_forgiven() {
        let pairs = [
            (
                TypeScript,
                "const a = f(\"it's\", [1, 2]);",
                "const a = (f(\n  'it\\'s',\n  [1, 2,],\n))",
            ),
            (
                TypeScript,
                "function f() {\n  g((x) => x);\n}",
                "function f()\n{ g(x => x) };",
            ),
            (
                TypeScript,
                "interface A { a: number; b: string; }",
                "interface A {\n a: number,\n b: string\n}",
            ),
            (
                TypeScript,
                "// one two three\nf();",
                "// one two\n//three\nf();",
            ),
            (
                Go,
                "package a\nfunc f() { g(1, \"x\") }\n",
                "package a\n\nfunc f() {\n\tg(\n1,\n`x`,\n);\n}\n",
            ),
            (
                Swift,
                "func f() -> Int {\n  return a + 1\n}\n",
                "func f() -> Int\n{\n return (a + 1);\n}\n",
            ),
            (
                Python,
                "def f():\n    return a, 'b'\n",
                "def f():\n\n\treturn (\n a,\n \"b\",\n)\n",
            ),
            (
                Python,
                "from a import b, c\nx = d[1, 2]\n",
                "from a import (\n b,\n c,\n)\nx = \\\n d[1, 2,];\n",
            ),
            (
                Python,
                "if a:\n    b()\n    # note\nc()\n",
                "if (a):\n    b()\n# note\nc()\n",
            ),
            (
                Java,
                "class A { int f() { return a * b + c; } }",
                "class A {\n int f()\n {\n return (a * b) + c;\n };\n}",
            ),
            (
                Java,
                "/** One two. */ class A {}",
                "/**\n * One\n * two.\n */\nclass A {}",
            ),
            (
                Rust,
                "fn f() { g(|x| x + 1); match a { B => 1, _ => 2 }; h() }",
                "fn f() { g(|x| { x + 1 },); match a { B => { 1 } _ => 2, } h() }",
            ),
            (
                Rust,
                "fn f() { if a { return 1; } m!(a, b) }",
                "fn f() { if a { return 1 } m!(a, b,) }",
            ),
        ];
        for (language, expected, actual) in pairs {
            assert_eq!(
                compare(language, expected, actual),
                Comparison::Same,
                "{actual}"
            );
        }
    }

    #[test]
    fn meaning_counts() {
        let pairs = [
            (TypeScript, "x = (a + b) * c;", "x = a + b * c;"),
            (TypeScript, "x = 'a b';", "x = 'a  b';"),
            (TypeScript, "x = `${a} ${b}`;", "x = `${a}  ${b}`;"),
            (TypeScript, "x = [a,];", "x = [a,,];"),
            (TypeScript, "x = (a?.b).c;", "x = a?.b.c;"),
            (
                TypeScript,
                "function f() { return a; }",
                "function f() { return\na; }",
            ),
            (TypeScript, "if (a) b();", "if (a); b();"),
            (TypeScript, "// a\nf();\ng();", "f();\n// a\ng();"),
            (
                Go,
                "package a\nvar x = a < b\n",
                "package a\nvar x = a <= b\n",
            ),
            (Swift, "let x = a && b\n", "let x = a || b\n"),
            (Swift, "let x = a == b\n", "let x = a != b\n"),
            (Python, "x = d[1]\n", "x = d[1,]\n"),
            (Python, "x = (y)\n", "x = (y,)\n"),
            (Java, "class A { void f() { }", "class A { void f() { } }"),
            (Python, "x = '{a}'\n", "x = f'{a}'\n"),
            (Python, "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
            (
                Python,
                "def f():\n    if a:\n        return 1\n    b += 1\n    c()\n",
                "def f():\n    if a:\n        return 1\n        b += 1\n    c()\n",
            ),
            (
                Java,
                "class A { void f() { g(); } }",
                "class A { void f() { (g()); } }",
            ),
            (Rust, "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"),
            (Rust, "fn f() { a.g() }", "fn f() { (a.g)() }"),
            (Rust, "fn f() { m!((x)) }", "fn f() { m!((x,)) }"),
            (Rust, "fn f() { m!(a + b) }", "fn f() { m!(a - b) }"),
            (Rust, "fn f() { g(|| h()) }", "fn f() { g(|| { h(); }) }"),
            (Rust, "/// a\nfn f() {}", "// a\nfn f() {}"),
        ];
        for (language, expected, actual) in pairs {
            assert!(
                matches!(
                    compare(language, expected, actual),
                    Comparison::Differs { .. }
                ),
                "{actual}"
            );
        }
    }

    #[test]
    fn what_the_compiler_rejects_is_broken_even_with_the_right_tree() {
        let pairs = [
            (
                Python,
                "def f():\n    a()\n    b()\n",
                "def f():\n    a()\n      b()\n",
            ),
            (
                Python,
                "if a:\n        b()\n        c()\n",
                "if a:\n        b()\n\tc()\n",
            ),
            (Python, "x = a + b\n", "x = a +\nb\n"),
            (
                Go,
                "package a\nvar x = f(a, b)\n",
                "package a\nvar x = f(\na,\nb\n)\n",
            ),
            (Java, "class A { void f() {} }", "class A { void f() { }"),
        ];
        for (language, expected, actual) in pairs {
            assert!(
                matches!(
                    compare(language, expected, actual),
                    Comparison::Broken { .. }
                ),
                "{actual}"
            );
        }
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let nested =
            |core: &str| format!("x = {}{core}{};", "[".repeat(50_000), "]".repeat(50_000));
        assert_eq!(
            compare(TypeScript, &nested("1"), &nested(" 2")),
            Comparison::Differs { line: 1 }
        );
    }
}
