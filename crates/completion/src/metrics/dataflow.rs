//! CodeBLEU's dataflow: which token each token gets its value from, with the names replaced by numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use repobench_syntax as syntax;
use repobench_syntax::{Language, children};
use tree_sitter::{Node, Tree};

/// A name's number, whether it is computed from its parents or only comes from them, and their numbers.
pub type Flow = (usize, bool, Vec<usize>);

/// Loops are read twice, so nested ones cost exponential time. Past these bounds a line has no flows.
const MOST_STEPS: usize = 20_000;
const MOST_DEPTH: usize = 200;

struct Token {
    bytes: Range<usize>,
    text: String,
    /// Not punctuation or a keyword.
    is_value: bool,
    is_identifier: bool,
}

struct Entry {
    is_computed: bool,
    /// Tokens whose text stands for the parents' names.
    parent_names: Vec<usize>,
}

/// For each name, the tokens that may last have set it.
type Definitions<'t> = BTreeMap<&'t str, BTreeSet<usize>>;

struct Reader<'t> {
    language: Language,
    tokens: &'t [Token],
    entries: BTreeMap<usize, Entry>,
    linked: BTreeSet<usize>,
    steps: usize,
    depth: usize,
}

fn is_token(node: Node) -> bool {
    (node.child_count() == 0
        || ["string_literal", "string", "character_literal"].contains(&node.kind()))
        && node.kind() != "comment"
}

pub fn flows(tree: &Tree, code: &str, language: Language) -> Vec<Flow> {
    let lines: Vec<&str> = code.split('\n').collect();
    let mut tokens = Vec::new();
    syntax::walk(tree.root_node(), |node, _| {
        if is_token(node) {
            // The package indexes characters with byte columns, which garbles lines that are not ASCII.
            let (start, end) = (node.start_position(), node.end_position());
            let garbled = || {
                lines.get(start.row).map_or(String::new(), |line| {
                    line.chars().take(end.column).skip(start.column).collect()
                })
            };
            let text = if code.is_ascii() || start.row != end.row {
                syntax::text_of(node, code).to_owned()
            } else {
                garbled()
            };
            tokens.push(Token {
                bytes: node.byte_range(),
                is_value: node.kind() != text,
                is_identifier: node.kind() == "identifier",
                text,
            });
        }
        !is_token(node)
    });
    let mut reader = Reader {
        language,
        tokens: &tokens,
        entries: BTreeMap::new(),
        linked: BTreeSet::new(),
        steps: 0,
        depth: 0,
    };
    if reader
        .read(tree.root_node(), &mut Definitions::new())
        .is_none()
    {
        return Vec::new();
    }
    let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
    let mut number = |token: usize| {
        let next = numbers.len();
        *numbers.entry(&tokens[token].text).or_insert(next)
    };
    let flow = |(&token, entry): (&usize, &Entry)| {
        let parents = entry
            .parent_names
            .iter()
            .map(|&parent| number(parent))
            .collect();
        (number(token), entry.is_computed, parents)
    };
    reader
        .entries
        .iter()
        .filter(|(token, _)| reader.linked.contains(token))
        .map(flow)
        .collect()
}

impl<'t> Reader<'t> {
    fn values_in(&self, node: Node) -> Vec<usize> {
        let range = node.byte_range();
        let first = self
            .tokens
            .partition_point(|token| token.bytes.start < range.start);
        let inside =
            (first..self.tokens.len()).take_while(|&at| self.tokens[at].bytes.end <= range.end);
        // A missing token has no width, and belongs to a neighbour unless it is all there is.
        let belongs = |&at: &usize| {
            self.tokens[at].is_value
                && (!self.tokens[at].bytes.is_empty() || range.is_empty() || node.has_error())
        };
        inside.filter(belongs).collect()
    }

    /// A second entry for a token merges with the first, and names that repeat are then counted once.
    fn note(&mut self, token: usize, is_computed: bool, parent_names: &[usize], parents: &[usize]) {
        if !parents.is_empty() {
            self.linked.extend(parents.iter().chain([&token]));
        }
        let tokens = self.tokens;
        let merge = |entry: &mut Entry| {
            let mut seen = BTreeSet::new();
            entry.is_computed = is_computed;
            entry.parent_names.extend(parent_names);
            entry
                .parent_names
                .retain(|&name| seen.insert(&tokens[name].text));
        };
        self.entries
            .entry(token)
            .and_modify(merge)
            .or_insert_with(|| Entry {
                is_computed,
                parent_names: parent_names.to_vec(),
            });
    }

    /// Sets the names in `target` from the values in `source`, with one entry for each pair or one for all.
    fn assign(
        &mut self,
        target: Node,
        source: Option<Node>,
        is_computed: bool,
        pairwise: bool,
        definitions: &mut Definitions<'t>,
    ) {
        let sources = source.map(|source| self.values_in(source));
        for token in self.values_in(target) {
            match &sources {
                Some(sources) if pairwise => sources
                    .chunks(1)
                    .for_each(|source| self.note(token, is_computed, source, source)),
                Some(sources) => self.note(token, is_computed, sources, sources),
                None => self.note(token, is_computed, &[], &[]),
            }
            definitions.insert(&self.tokens[token].text, [token].into());
        }
    }

    fn read_all(&mut self, nodes: &[Node], definitions: &mut Definitions<'t>) -> Option<()> {
        nodes
            .iter()
            .try_for_each(|node| self.read(*node, definitions))
    }

    /// `None` where the package would raise an exception.
    fn read(&mut self, node: Node, definitions: &mut Definitions<'t>) -> Option<()> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            return None;
        }
        if is_token(node) {
            self.read_token(node, definitions);
        } else {
            self.read_inner(node, definitions)?;
        }
        self.depth -= 1;
        Some(())
    }

    fn read_token(&mut self, node: Node, definitions: &mut Definitions<'t>) {
        let after = self.tokens.partition_point(|token| {
            (token.bytes.start, token.bytes.end) <= (node.start_byte(), node.end_byte())
        });
        let Some(at) = after.checked_sub(1).filter(|&at| self.tokens[at].is_value) else {
            return;
        };
        let token = &self.tokens[at];
        if let Some(earlier) = definitions.get(token.text.as_str()) {
            return self.note(at, false, &[at], &Vec::from_iter(earlier.iter().copied()));
        }
        if token.is_identifier {
            definitions.insert(&token.text, [at].into());
        }
        self.note(at, false, &[], &[]);
    }

    fn read_inner(&mut self, node: Node, definitions: &mut Definitions<'t>) -> Option<()> {
        let (parts, field) = (children(node), |name: &str| node.child_by_field_name(name));
        match (self.language == Language::Python, node.kind()) {
            (true, "default_parameter") | (false, "variable_declarator") => {
                self.read_all(field("value").as_slice(), definitions)?;
                self.assign(field("name")?, field("value"), false, true, definitions);
            }
            (true, "assignment" | "augmented_assignment") => {
                if let Some(right) = field("right") {
                    self.unpack(field("left")?, right, definitions)?;
                }
            }
            (true, "for_in_clause") => {
                self.read(*parts.last()?, definitions)?;
                self.assign(
                    field("left")?,
                    parts.last().copied(),
                    true,
                    false,
                    definitions,
                );
            }
            (true, "for_statement") => (0..2).try_for_each(|_| {
                self.unpack(field("left")?, field("right")?, definitions)?;
                self.read_all(
                    parts
                        .last()
                        .filter(|last| last.kind() == "block")
                        .copied()
                        .as_slice(),
                    definitions,
                )
            })?,
            (false, "assignment_expression") => {
                self.read(field("right")?, definitions)?;
                self.assign(field("left")?, field("right"), true, true, definitions);
            }
            (false, "update_expression") => self.assign(node, Some(node), true, true, definitions),
            (false, "for_statement") => {
                self.read_all(&parts, definitions)?;
                let declared = parts
                    .iter()
                    .position(|part| part.kind() == "local_variable_declaration");
                self.read_all(declared.map_or(&[], |at| &parts[at + 1..]), definitions)?;
            }
            (false, "enhanced_for_statement") => (0..2).try_for_each(|_| {
                self.read(field("value")?, definitions)?;
                self.assign(field("name")?, field("value"), true, true, definitions);
                self.read(field("body")?, definitions)
            })?,
            (_, "while_statement") => {
                (0..2).try_for_each(|_| self.read_all(&parts, definitions))?
            }
            (_, "if_statement") => self.branch(&parts, definitions)?,
            _ => {
                let (clauses, rest): (Vec<Node>, Vec<Node>) = parts
                    .iter()
                    .partition(|part| part.kind() == "for_in_clause");
                self.read_all(&[clauses, rest].concat(), definitions)?;
            }
        }
        Some(())
    }

    /// Python's `a, b = c, d`: sides with equally many parts are paired part by part.
    fn unpack(&mut self, left: Node, right: Node, definitions: &mut Definitions<'t>) -> Option<()> {
        let [mut targets, mut sources] = [left, right].map(|side| {
            children(side)
                .into_iter()
                .filter(|part| part.kind() != ",")
                .collect::<Vec<_>>()
        });
        if targets.len() != sources.len() || targets.is_empty() {
            (targets, sources) = (vec![left], vec![right]);
        } else if is_token(left) || is_token(right) {
            // The package looks for the parts of a string among its tokens, and fails.
            return None;
        }
        self.read_all(&sources, definitions)?;
        targets
            .into_iter()
            .zip(sources)
            .for_each(|(target, source)| {
                self.assign(target, Some(source), true, false, definitions)
            });
        Some(())
    }

    /// Each alternative starts from the definitions before the `if`; afterwards any of them may hold.
    fn branch(&mut self, parts: &[Node], definitions: &mut Definitions<'t>) -> Option<()> {
        let alternatives: &[&str] = if self.language == Language::Python {
            &["elif_clause", "else_clause"]
        } else {
            &["if_statement", "else"]
        };
        let (main, others) = parts.split_at(
            parts
                .iter()
                .position(|part| alternatives.contains(&part.kind()))
                .unwrap_or(parts.len()),
        );
        let before = definitions.clone();
        if parts.iter().any(|part| part.kind().contains("else")) {
            definitions.clear();
        }
        for nodes in std::iter::once(main).chain(others.chunks(1)) {
            let mut own = before.clone();
            self.read_all(nodes, &mut own)?;
            own.into_iter()
                .for_each(|(name, tokens)| definitions.entry(name).or_default().extend(tokens));
        }
        Some(())
    }
}
