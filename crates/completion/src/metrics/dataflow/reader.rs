//! Follows values through a Python or Java tree, statement by statement, as the package does.

use std::collections::{BTreeMap, BTreeSet};

use repobench_syntax::{Language, children};
use tree_sitter::{Node, Tree};

use super::graph::{Flow, Graph, Relation};
use super::tokens::{Token, TokenIndex, is_token, tokens_of, value_at, values_in};

/// A second reading finds what one turn of a loop hands to the next.
const LOOP_READINGS: usize = 2;
/// Nested loops cost exponential time. Past these bounds a line has no flows.
const MOST_STEPS: usize = 20_000;
const MOST_DEPTH: usize = 200;

pub fn flows(tree: &Tree, code: &str, language: Language) -> Vec<Flow> {
    let tokens = tokens_of(tree, code);
    let mut reader = Reader {
        is_python: language == Language::Python,
        tokens: &tokens,
        graph: Graph::new(&tokens),
        definitions: BTreeMap::new(),
        steps: 0,
        depth: 0,
    };
    match reader.read(tree.root_node()) {
        Some(()) => reader.graph.flows(),
        None => Vec::new(),
    }
}

/// Its methods give `None` where the package would raise an exception.
struct Reader<'t> {
    is_python: bool,
    tokens: &'t [Token],
    graph: Graph<'t>,
    /// For each name, the tokens that may last have set it. There is always at least one.
    definitions: BTreeMap<&'t str, BTreeSet<TokenIndex>>,
    steps: usize,
    depth: usize,
}

impl Reader<'_> {
    fn read(&mut self, node: Node) -> Option<()> {
        self.steps += 1;
        self.depth += 1;
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            return None;
        }
        if is_token(node) {
            self.read_token(node);
        } else if self.is_python {
            self.read_python(node)?;
        } else {
            self.read_java(node)?;
        }
        self.depth -= 1;
        Some(())
    }

    fn read_all(&mut self, nodes: &[Node]) -> Option<()> {
        for &node in nodes {
            self.read(node)?;
        }
        Some(())
    }

    fn read_token(&mut self, node: Node) {
        let Some(at) = value_at(self.tokens, node) else {
            return;
        };
        let token = &self.tokens[at];
        if let Some(definitions) = self.definitions.get(token.text.as_str()) {
            self.graph.add_use(at, definitions);
            return;
        }
        if token.is_identifier {
            self.define(at);
        }
        self.graph.add(at, Relation::ComesFrom, &[]);
    }

    fn read_python(&mut self, node: Node) -> Option<()> {
        match node.kind() {
            "default_parameter" => self.read_declaration(node)?,
            "assignment" | "augmented_assignment" => {
                if let Some(right) = node.child_by_field_name("right") {
                    self.unpack(node.child_by_field_name("left")?, right)?;
                }
            }
            "for_in_clause" => {
                let iterable = children(node).pop()?;
                self.read(iterable)?;
                self.assign_together(node.child_by_field_name("left")?, iterable);
            }
            "for_statement" => self.read_python_for(node)?,
            "while_statement" => self.read_while(node)?,
            "if_statement" => self.read_if(node, &["elif_clause", "else_clause"])?,
            _ => {
                // A comprehension binds its names before its body uses them.
                let (clauses, rest): (Vec<Node>, Vec<Node>) = children(node)
                    .into_iter()
                    .partition(|part| part.kind() == "for_in_clause");
                self.read_all(&clauses)?;
                self.read_all(&rest)?;
            }
        }
        Some(())
    }

    fn read_java(&mut self, node: Node) -> Option<()> {
        match node.kind() {
            "variable_declarator" => self.read_declaration(node)?,
            "assignment_expression" => {
                let right = node.child_by_field_name("right")?;
                self.read(right)?;
                let left = node.child_by_field_name("left")?;
                self.assign_pairwise(left, right, Relation::ComputedFrom);
            }
            "update_expression" => self.assign_pairwise(node, node, Relation::ComputedFrom),
            "for_statement" => self.read_java_for(node)?,
            "enhanced_for_statement" => self.read_java_for_each(node)?,
            "while_statement" => self.read_while(node)?,
            "if_statement" => self.read_if(node, &["if_statement", "else"])?,
            _ => self.read_all(&children(node))?,
        }
        Some(())
    }

    fn read_declaration(&mut self, node: Node) -> Option<()> {
        let name = node.child_by_field_name("name")?;
        if let Some(value) = node.child_by_field_name("value") {
            self.read(value)?;
            self.assign_pairwise(name, value, Relation::ComesFrom);
        } else {
            for token in values_in(self.tokens, name) {
                self.graph.add(token, Relation::ComesFrom, &[]);
                self.define(token);
            }
        }
        Some(())
    }

    fn read_python_for(&mut self, node: Node) -> Option<()> {
        let left = node.child_by_field_name("left")?;
        let right = node.child_by_field_name("right")?;
        let body = children(node).pop().filter(|last| last.kind() == "block");
        for _ in 0..LOOP_READINGS {
            self.unpack(left, right)?;
            self.read_all(body.as_slice())?;
        }
        Some(())
    }

    /// Only what follows a declaration is read again.
    fn read_java_for(&mut self, node: Node) -> Option<()> {
        let parts = children(node);
        self.read_all(&parts)?;
        let declaration = parts
            .iter()
            .position(|part| part.kind() == "local_variable_declaration");
        if let Some(declaration) = declaration {
            self.read_all(&parts[declaration + 1..])?;
        }
        Some(())
    }

    fn read_java_for_each(&mut self, node: Node) -> Option<()> {
        let name = node.child_by_field_name("name")?;
        let value = node.child_by_field_name("value")?;
        let body = node.child_by_field_name("body")?;
        for _ in 0..LOOP_READINGS {
            self.read(value)?;
            self.assign_pairwise(name, value, Relation::ComputedFrom);
            self.read(body)?;
        }
        Some(())
    }

    fn read_while(&mut self, node: Node) -> Option<()> {
        let parts = children(node);
        for _ in 0..LOOP_READINGS {
            self.read_all(&parts)?;
        }
        Some(())
    }

    /// Each alternative starts from the definitions before the `if`. Afterwards, any of them may
    /// hold.
    fn read_if(&mut self, node: Node, alternative_kinds: &[&str]) -> Option<()> {
        let parts = children(node);
        let first_alternative = parts
            .iter()
            .position(|part| alternative_kinds.contains(&part.kind()));
        let (main, alternatives) = parts.split_at(first_alternative.unwrap_or(parts.len()));
        let before = std::mem::take(&mut self.definitions);
        let has_else = parts.iter().any(|part| part.kind().contains("else"));
        let mut after = if has_else {
            BTreeMap::new()
        } else {
            before.clone()
        };
        for branch in std::iter::once(main).chain(alternatives.chunks(1)) {
            self.definitions = before.clone();
            self.read_all(branch)?;
            for (name, tokens) in std::mem::take(&mut self.definitions) {
                after.entry(name).or_default().extend(tokens);
            }
        }
        self.definitions = after;
        Some(())
    }

    /// Python's `a, b = c, d`: sides with equally many parts are paired part by part.
    fn unpack(&mut self, left: Node, right: Node) -> Option<()> {
        let targets = parts_between_commas(left);
        let sources = parts_between_commas(right);
        if targets.len() != sources.len() || targets.is_empty() {
            self.read(right)?;
            self.assign_together(left, right);
            return Some(());
        }
        // The package looks for the parts of a string among its tokens, and fails.
        if is_token(left) || is_token(right) {
            return None;
        }
        self.read_all(&sources)?;
        for (target, source) in targets.into_iter().zip(sources) {
            self.assign_together(target, source);
        }
        Some(())
    }

    /// Computes each name in `target` from all the values in `source` at once.
    fn assign_together(&mut self, target: Node, source: Node) {
        let parents = values_in(self.tokens, source);
        for token in values_in(self.tokens, target) {
            self.graph.add(token, Relation::ComputedFrom, &parents);
            self.define(token);
        }
    }

    /// Sets each name in `target` from each value in `source`, one pair at a time.
    fn assign_pairwise(&mut self, target: Node, source: Node, relation: Relation) {
        let parents = values_in(self.tokens, source);
        for token in values_in(self.tokens, target) {
            for &parent in &parents {
                self.graph.add(token, relation, &[parent]);
            }
            self.define(token);
        }
    }

    fn define(&mut self, token: TokenIndex) {
        self.definitions
            .insert(&self.tokens[token].text, [token].into());
    }
}

fn parts_between_commas(node: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = children(node);
    parts.retain(|part| part.kind() != ",");
    parts
}
