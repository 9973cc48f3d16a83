//! Collects where tokens get their values, and turns that into flows that ignore names.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Token, TokenIndex};

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    ComesFrom,
    ComputedFrom,
}

/// Names are numbered in order of appearance, so that renaming changes nothing.
#[derive(Clone, PartialEq)]
pub struct Flow {
    name: usize,
    relation: Relation,
    parents: Vec<usize>,
}

/// Where one token gets its value.
struct Origin {
    relation: Relation,
    /// Tokens whose text stands for the parents' names.
    parent_names: Vec<TokenIndex>,
}

pub struct Graph<'t> {
    tokens: &'t [Token],
    origins: BTreeMap<TokenIndex, Origin>,
    /// The tokens that have a parent or are one. Only they get a flow.
    linked: BTreeSet<TokenIndex>,
}

impl<'t> Graph<'t> {
    pub fn new(tokens: &'t [Token]) -> Self {
        Self {
            tokens,
            origins: BTreeMap::new(),
            linked: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, token: TokenIndex, relation: Relation, parents: &[TokenIndex]) {
        if !parents.is_empty() {
            self.linked.insert(token);
            self.linked.extend(parents);
        }
        self.add_origin(token, relation, parents);
    }

    /// A use comes from its own name, wherever that was set.
    pub fn add_use(&mut self, token: TokenIndex, definitions: &BTreeSet<TokenIndex>) {
        self.linked.insert(token);
        self.linked.extend(definitions);
        self.add_origin(token, Relation::ComesFrom, &[token]);
    }

    /// A token's second origin merges with its first, and names that repeat then count once.
    fn add_origin(&mut self, token: TokenIndex, relation: Relation, parent_names: &[TokenIndex]) {
        match self.origins.entry(token) {
            Entry::Vacant(entry) => {
                entry.insert(Origin {
                    relation,
                    parent_names: parent_names.to_vec(),
                });
            }
            Entry::Occupied(entry) => {
                let origin = entry.into_mut();
                origin.relation = relation;
                origin.parent_names.extend(parent_names);
                let mut seen = BTreeSet::new();
                origin
                    .parent_names
                    .retain(|&name| seen.insert(&self.tokens[name].text));
            }
        }
    }

    pub fn flows(&self) -> Vec<Flow> {
        let mut numbers = BTreeMap::new();
        let mut flows = Vec::new();
        for (&token, origin) in &self.origins {
            if !self.linked.contains(&token) {
                continue;
            }
            let parents = origin
                .parent_names
                .iter()
                .map(|&parent| self.number(parent, &mut numbers))
                .collect();
            flows.push(Flow {
                name: self.number(token, &mut numbers),
                relation: origin.relation,
                parents,
            });
        }
        flows
    }

    fn number(&self, token: TokenIndex, numbers: &mut BTreeMap<&'t str, usize>) -> usize {
        let next = numbers.len();
        *numbers.entry(&self.tokens[token].text).or_insert(next)
    }
}
