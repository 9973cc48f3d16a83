//! Pairs of sources that are the same, that differ, and of which one is broken.

use super::comparison::{Comparison, compare};
use crate::language::Language::{self, *};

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
        (TypeScript, "for (;; i++) {}", "for (;; i\n++) {}"),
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

/// Each line is the expected source, ` ~ `, and the actual one. `\n` is a line break.
fn check_pairs(language: Language, pairs: &str, are_same: bool) {
    let mut misjudged = Vec::new();
    for pair in pairs.trim().lines() {
        let pair = pair.trim().replace("\\n", "\n");
        let (first, second) = pair.split_once(" ~ ").unwrap();
        let [first, second] = [first, second].map(|text| format!("{text}\n"));
        let both_ways = [
            compare(language, &first, &second),
            compare(language, &second, &first),
        ];
        if both_ways.map(|comparison| comparison == Comparison::Same) != [are_same; 2] {
            misjudged.push(pair);
        }
    }
    assert_eq!(misjudged, Vec::<String>::new());
}

#[test]
fn swift_forgives_what_its_rules_of_spacing_and_precedence_allow() {
    let pairs = r"
        let x = a * 2 - 3 ~ let x = a*2-3
        let x = (a == b) && (c < d) ~ let x = a == b && c < d
        let x = (a - b) - c ~ let x = a - b - c
        let x = a + (b << c) ~ let x = a + b << c
        let x = a | (b & c) ~ let x = a | b & c
        let x = (a ?? b) == c ~ let x = a ?? b == c
        let x = (a > b) ? (c + 1) : (d) ~ let x = a > b ? c + 1 : d
        let x = -(a) + (b.c()).d + f((e), g: (h + 1)) ~ let x = -a + b.c().d + f(e, g: h + 1)
        if (a < b) { c += 1 } ~ if a < b {\n  c+=1\n}
        let x = a.b().c() ~ let x = a\n  .b()\n  .c()
        let x = a + b ~ let x = a\n  + b
        for i in 0..<n { f(i) } ~ for i in 0 ..< n { f(i) }
        func f(a: Int) -> [Int] { [a, 1] } ~ func f(a:Int)->[Int] { [a,1,] }";
    check_pairs(Swift, pairs, true);
}

#[test]
fn swift_counts_spacing_and_parentheses_that_have_meaning() {
    let pairs = r"
        let x = a - b ~ let x = a -b
        let x = a - b ~ let x = a- b
        x += 1 ~ x +=1
        x = -1 ~ x=-1
        let x = 1 ~ let x =1
        let x = a ? b : c ~ let x = a? b : c
        let x = a ?? b ~ let x = a??b
        let x = !a ~ let x = ! a
        let x = a.b ~ let x = a. b
        let x = (a + b) << c ~ let x = a + b << c
        let x = (a - b)[0] ~ let x = a - b[0]
        let x = a - (b - c) ~ let x = a - b - c
        let x = (a | b) & c ~ let x = a | b & c
        let x = (a && b) ?? c ~ let x = a && b ?? c
        let x = (a == b) == c ~ let x = a == b == c
        let x = (a?.b).c ~ let x = a?.b.c
        let x = (a ?? b)! ~ let x = a ?? b!
        let x = -(a + b) ~ let x = -a + b
        let x = (-a).b ~ let x = -a.b
        let x = (try? a()).b ~ let x = try? a().b
        let x = (a as? B).c ~ let x = a as? B.c
        let x = a + (b as C) ~ let x = a + b as C
        let x = (a <> b) + c ~ let x = a <> b + c
        let x = (a ? b : c) ? d : e ~ let x = a ? b : c ? d : e
        f((a, b)) ~ f(a, b)
        a()\nb() ~ a() b()";
    check_pairs(Swift, pairs, false);
}

#[test]
fn the_grammars_weak_spots_pass_no_wrong_answer() {
    let python = r#"
        (x,) = y ~ (x) = y
        x = (a ^ b) & c ~ x = a ^ b & c
        from a import b ~ from a import b,
        x = f"{a = }" ~ x = f"{a=}"
        x = f"{a:>3}" ~ x = f"{a: >3}"
        x = f"{a} b" ~ x = f"{a}  b""#;
    check_pairs(Python, python, false);
    check_pairs(TypeScript, r"x = (a && b)!; ~ x = a && b!;", false);

    check_pairs(Go, r"func f() { a := 1 } ~ func f() { (a) := 1 }", false);
    check_pairs(Rust, r"fn f() {} ~ fn f() {};", false);
    check_pairs(
        Rust,
        r"fn f() { m!(a, b + c); } ~ fn f() { m!(a, (b + c)); }",
        false,
    );
}

#[test]
fn spellings_inside_f_strings_macros_and_lambdas_are_forgiven() {
    check_pairs(
        Python,
        r#"x = f"{a + b} {c['d']}" ~ x = f'{a+b} {(c["d"])}'"#,
        true,
    );
    check_pairs(Python, "x = a ^ (b & c) ~ x = a ^ b & c", true);
    check_pairs(
        Java,
        "class A { F f = x -> y; } ~ class A { F f = (x) -> y; }",
        true,
    );
    check_pairs(
        Rust,
        "fn f() { assert_eq!(a, b + c); } ~ fn f() { assert_eq!(a, (b + c),); }",
        true,
    );
}

#[test]
fn python_3_13_and_java_25_are_read() {
    let sources = [
        (Python, "class Box[T = int]: pass"),
        (
            Python,
            "def f[T: int = bool, *V = *tuple[int], **P = [int]](a): pass",
        ),
        (Python, "type Pair[T = int] = tuple[T, T]"),
        (Python, r#"x = f"{a["k"]} {b["("]} int""#),
        (Java, "import module java.base; class A { int a; }"),
        (Java, "void main() { int a = 1; }"),
        (
            Java,
            "class A extends B { A(int a) { check(a); super(a); } }",
        ),
        (
            Java,
            "class A { boolean a = o instanceof Event.Sold(Money.Euro(int n), _); }",
        ),
        (
            Java,
            "class A { int a = switch (o) { case Cat _, Dog _ -> 1; case Shape.Dot() when b.c() -> 2; }; }",
        ),
        (
            Java,
            "class A { void f() { if (a instanceof int b) { var _ = g(_ -> 1); } } }",
        ),
    ];
    for (language, source) in sources {
        let spaced = format!("\n{source}  \n");
        assert_eq!(
            compare(language, source, &spaced),
            Comparison::Same,
            "{source}"
        );
        let changed = source.replace("int", "long");
        assert_ne!(
            compare(language, source, &changed),
            Comparison::Same,
            "{source}"
        );
    }
    check_pairs(
        Python,
        "class A[T = int]: pass ~ class A[T, int]: pass",
        false,
    );
    check_pairs(Java, "import module a.b; ~ import static a.b;", false);
}
