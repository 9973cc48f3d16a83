//! Wrong answers that differ from the right one in a single token.

use repobench_common::{Dice, Reason};
use repobench_syntax::is_comment;

use super::probe::{ANY_FLAW, Probe};
use super::specimen::{Piece, Specimen};

/// Further than this from every edit, a change is no part of one.
const REACH_OF_AN_EDIT: usize = 8;

struct Slip {
    kind_inside: &'static str,
    kind_outside: &'static str,
    /// Gives the token's wrong text, if the slip suits it.
    change: fn(&Piece) -> Option<String>,
}

const SLIPS: [Slip; 4] = [
    Slip {
        kind_inside: "name changed inside the edit",
        kind_outside: "name changed outside the edit",
        change: other_name,
    },
    Slip {
        kind_inside: "operator changed inside the edit",
        kind_outside: "operator changed outside the edit",
        change: other_operator,
    },
    Slip {
        kind_inside: "literal changed inside the edit",
        kind_outside: "literal changed outside the edit",
        change: other_literal,
    },
    Slip {
        kind_inside: "comment word changed inside the edit",
        kind_outside: "comment word changed outside the edit",
        change: other_comment,
    },
];

pub fn slips(specimen: &Specimen, dice: &mut Dice) -> Vec<Probe> {
    let distances: Vec<usize> = (0..=specimen.change.new.len())
        .map(|row| specimen.distance_to_edit(row))
        .collect();
    let mut inside = Vec::new();
    let mut outside = Vec::new();
    for token in dice.shuffled(&specimen.tokens) {
        match distances[token.row] {
            0 => inside.push(token),
            1..=REACH_OF_AN_EDIT => {}
            _ => outside.push(token),
        }
    }
    let mut probes = Vec::new();
    for slip in SLIPS {
        if let Some(text) = slip.make_in_first(specimen, &inside) {
            let fails_as = reasons(specimen, &text, &[Reason::WrongChange]);
            probes.push(specimen.probe(slip.kind_inside, text, fails_as));
        }
        if let Some(text) = slip.make_in_first(specimen, &outside) {
            let fails_as = reasons(specimen, &text, &[Reason::Collateral]);
            probes.push(specimen.probe(slip.kind_outside, text, fails_as));
        }
    }
    probes
}

impl Slip {
    /// The file's text with this slip in the first of the tokens that it suits.
    fn make_in_first(&self, specimen: &Specimen, tokens: &[&Piece]) -> Option<String> {
        for token in tokens {
            if let Some(wrong) = (self.change)(token) {
                return Some(specimen.with_replaced(token, &wrong));
            }
        }
        None
    }
}

fn reasons(specimen: &Specimen, text: &str, usual: &'static [Reason]) -> &'static [Reason] {
    // In real code, a word that the grammar calls a name may be a keyword.
    if specimen.task.source.is_some() && !specimen.parses(text) {
        ANY_FLAW
    } else if specimen.has_ambiguous_diff() {
        &[Reason::Collateral, Reason::WrongChange]
    } else {
        usual
    }
}

fn other_name(token: &Piece) -> Option<String> {
    let is_name = token.kind.ends_with("identifier");
    is_name.then(|| format!("{}x", token.text))
}

fn other_operator(token: &Piece) -> Option<String> {
    let other = match token.text {
        "+" => "-",
        "-" => "+",
        "*" => "/",
        "+=" => "-=",
        "-=" => "+=",
        "<=" => "<",
        ">=" => ">",
        "==" => "!=",
        "&&" => "||",
        "and" => "or",
        _ => return None,
    };
    let is_operation = token.parent_is_like(&["binary", "assignment", "expression", "operator"])
        && !token.parent_is_like(&["unary"]);
    is_operation.then(|| other.to_owned())
}

fn other_literal(token: &Piece) -> Option<String> {
    if token.is_number() {
        return Some(format!("71{}", token.text));
    }
    let after_quote = token.text.strip_prefix('"')?;
    let is_filled_string =
        token.kind.contains("string") && after_quote.len() > 1 && !after_quote.starts_with('"');
    is_filled_string.then(|| format!("\" {after_quote}"))
}

fn other_comment(token: &Piece) -> Option<String> {
    if !is_comment(&token.kind) {
        return None;
    }
    let first_word = token.text.lines().next()?.find(char::is_alphabetic)?;
    let (marker, words) = token.text.split_at(first_word);
    Some(format!("{marker}un{words}"))
}
