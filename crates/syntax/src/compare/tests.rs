//! Pairs of sources that are the same, that differ, and of which one is broken.

use super::comparison::{Comparison, compare};
use crate::language::Language::*;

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
        let comparison = compare(language, expected, actual);
        assert_eq!(comparison, Comparison::Same, "{actual}");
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
        let comparison = compare(language, expected, actual);
        assert!(matches!(comparison, Comparison::Differs { .. }), "{actual}");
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
        let comparison = compare(language, expected, actual);
        assert!(matches!(comparison, Comparison::Broken { .. }), "{actual}");
    }
}

fn deeply_nested(core: &str) -> String {
    format!("x = {}{core}{};", "[".repeat(50_000), "]".repeat(50_000))
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert_eq!(
        compare(TypeScript, &deeply_nested("1"), &deeply_nested(" 2")),
        Comparison::Differs { line: 1 }
    );
}
