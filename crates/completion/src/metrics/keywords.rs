//! Each language's keywords. Those of Python and Java are the ones that CodeBLEU weighs up.

use repobench_syntax::{ByLanguage, Language};

const PYTHON_KEYWORDS: &str = "False None True and as assert async await break case class \
    continue def del elif else except finally for from global if import in is lambda match \
    nonlocal not or pass raise return try type while with yield";
const JAVA_KEYWORDS: &str = "abstract assert boolean break byte case catch char class const \
    continue default do double else enum extends final finally float for goto if implements \
    import instanceof int interface long native new package private protected public return short \
    static strictfp super switch synchronized this throw throws transient try void volatile while";
const TYPESCRIPT_KEYWORDS: &str = "abstract any as async await boolean break case catch class const \
    continue debugger declare default delete do else enum export extends false finally for function \
    if implements import in instanceof interface keyof let namespace never new null number of \
    private protected public readonly return satisfies static string super switch this throw true \
    try type typeof undefined unknown var void while with yield";
const GO_KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go \
    goto if import interface map package range return select struct switch type var";
const RUST_KEYWORDS: &str = "Self as async await break const continue crate dyn else enum extern \
    false fn for if impl in let loop match mod move mut pub ref return self static struct super \
    trait true type unsafe use where while";
const SWIFT_KEYWORDS: &str = "as break case catch class continue default defer do else enum \
    extension false for func guard if import in init is let nil protocol return self static struct \
    super switch throw throws true try var where while";

pub fn is_keyword(word: &str, language: Language) -> bool {
    let keywords = ByLanguage {
        typescript: TYPESCRIPT_KEYWORDS,
        go: GO_KEYWORDS,
        swift: SWIFT_KEYWORDS,
        python: PYTHON_KEYWORDS,
        java: JAVA_KEYWORDS,
        rust: RUST_KEYWORDS,
    };
    keywords
        .of(language)
        .split(' ')
        .any(|keyword| keyword == word)
}
