//! Ordinary functions: each like no other, they fill a module round its twins.

use repobench_common::Dice;

use super::body::{BodyWriter, Surroundings};
use super::titles::Title;
use crate::program::vocabulary::{ACCUMULATORS, GRADES, words};
use crate::program::{Expr, Function, Line, Type};

/// What a function makes of its running total.
#[derive(Clone, Copy)]
enum Answer {
    Total,
    /// Whether it is above a limit.
    YesOrNo,
    /// One of two words, by whether it is above a limit.
    Band,
}

/// Each is as likely as it is frequent.
const ANSWERS: [Answer; 6] = [
    Answer::Total,
    Answer::YesOrNo,
    Answer::Band,
    Answer::Total,
    Answer::Total,
    Answer::Total,
];

impl Answer {
    fn kind(self) -> Type {
        match self {
            Self::Total => Type::Int,
            Self::YesOrNo => Type::Bool,
            Self::Band => Type::Text,
        }
    }

    fn function_name(self, title: Title) -> String {
        match self {
            Self::Total => title.name(),
            Self::YesOrNo => format!("should_{}", title.name()),
            Self::Band => format!("{}_band", title.name()),
        }
    }

    fn doc(self, title: Title) -> String {
        let Title {
            verb,
            qualifier,
            measure,
            ..
        } = title;
        match self {
            Self::Total => title.doc(),
            Self::YesOrNo => format!(
                "Tells whether the {qualifier} {measure} is large enough to {}.",
                verb.in_name
            ),
            Self::Band => format!(
                "{} which band the {qualifier} {measure} falls in.",
                verb.in_doc
            ),
        }
    }
}

/// A function of about `size` lines.
pub fn ordinary_function(
    dice: &mut Dice,
    surroundings: &Surroundings,
    title: Title,
    size: usize,
) -> Function {
    let total_name = if dice.chance(50) {
        title.measure
    } else {
        dice.pick(&words(ACCUMULATORS))
    };
    let mut body = BodyWriter::new(dice, surroundings, total_name);
    body.declare_total();
    body.add_statements(size);
    // The other answers suit only a body that has not returned an integer.
    let has_returned = body
        .lines
        .iter()
        .any(|line| matches!(line, Line::Return(_)));
    let answer = if has_returned {
        Answer::Total
    } else {
        body.dice.pick(&ANSWERS)
    };
    write_answer(&mut body, answer);
    Function {
        name: answer.function_name(title),
        doc: answer.doc(title),
        parameters: body.parameters,
        returns: Some(answer.kind()),
        body: body.lines,
    }
}

fn write_answer(body: &mut BodyWriter, answer: Answer) {
    // The limit is drawn for every answer, or later draws would shift.
    let is_above_limit = body.total().exceeds(body.fixed_value());
    match answer {
        Answer::Total => body.return_total(),
        Answer::YesOrNo => body.lines.push(Line::Return(is_above_limit)),
        Answer::Band => {
            let grades = body.dice.sample(words(GRADES), 2);
            body.lines.extend([
                Line::If(is_above_limit),
                Line::Return(Expr::text(grades[0])),
                Line::END,
                Line::Return(Expr::text(grades[1])),
            ]);
        }
    }
}
