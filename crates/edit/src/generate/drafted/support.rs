//! The helper modules that every generated project shares.

use repobench_common::Dice;

use crate::program::{
    Callee, Expr, Function, Item, Line, Module, ModulePath, Operator, Type, Variable,
};

pub struct Support {
    numeric: ModulePath,
    telemetry: ModulePath,
    /// Takes a value, a lower and an upper bound.
    pub clamp: Callee,
    /// Takes a value and a percentage.
    pub percent: Callee,
    /// Takes two values and the first one's weight.
    pub blend: Callee,
    /// Takes a label and a value, as do its near misses.
    pub trace: Callee,
    pub near_traces: [Callee; 2],
}

impl Support {
    pub fn new(dice: &mut Dice) -> Self {
        let package = dice.pick(&["common", "shared", "support", "toolkit"]);
        let numeric = ModulePath::new(package, dice.pick(&["numeric", "arith", "maths"]));
        let telemetry = ModulePath::new(package, dice.pick(&["telemetry", "tracing", "probes"]));
        let [trace, near_traces @ ..] =
            trace_names(dice).map(|name| Callee::imported(&telemetry, &name));
        let clamp = dice.pick(&["clamp_to", "keep_within", "bound_by"]);
        let percent = dice.pick(&["percent_of", "scale_by", "share_of"]);
        let blend = dice.pick(&["blend_with", "mix_values", "weigh_against"]);
        Self {
            clamp: Callee::imported(&numeric, clamp),
            percent: Callee::imported(&numeric, percent),
            blend: Callee::imported(&numeric, blend),
            trace,
            near_traces,
            numeric,
            telemetry,
        }
    }

    pub fn all_traces(&self) -> [&Callee; 3] {
        [&self.trace, &self.near_traces[0], &self.near_traces[1]]
    }

    /// The modules, with only the functions that `users` call.
    pub fn modules(&self, users: &[&Module]) -> Vec<Module> {
        let used: Vec<&Callee> = users
            .iter()
            .flat_map(|module| module.imports())
            .flat_map(|import| import.callees)
            .collect();
        let numeric = vec![
            clamp_function(&self.clamp.name),
            percent_function(&self.percent.name),
            blend_function(&self.blend.name),
        ];
        let traces = self.all_traces().map(|trace| trace_function(&trace.name));
        let mut modules = vec![
            helper_module(&self.numeric, "Integer helpers.", numeric, &used),
            helper_module(&self.telemetry, "Diagnostic output.", traces.into(), &used),
        ];
        modules.retain(|module| !module.items.is_empty());
        modules
    }
}

/// Any of the three may be the one to remove, so the shortest name gives nothing away.
fn trace_names(dice: &mut Dice) -> [String; 3] {
    let verb = dice.pick(&["trace", "record", "note", "emit"]);
    let noun = dice.pick(&["step", "metric", "event", "gauge"]);
    let mut names = ["", "s", "_once"].map(|suffix| format!("{verb}_{noun}{suffix}"));
    dice.shuffle(&mut names);
    names
}

fn helper_module(
    path: &ModulePath,
    doc: &str,
    mut functions: Vec<Function>,
    used: &[&Callee],
) -> Module {
    functions.retain(|function| used.contains(&&Callee::imported(path, &function.name)));
    functions.sort_by(|a, b| a.name.cmp(&b.name));
    Module {
        path: path.clone(),
        doc: doc.to_owned(),
        items: functions.into_iter().map(Item::Function).collect(),
    }
}

fn clamp_function(name: &str) -> Function {
    let body = vec![
        Line::If(Expr::var("value").binary(Operator::Less, Expr::var("low"))),
        Line::Return(Expr::var("low")),
        Line::END,
        Line::If(Expr::var("value").exceeds(Expr::var("high"))),
        Line::Return(Expr::var("high")),
        Line::END,
        Line::Return(Expr::var("value")),
    ];
    let doc = "Keeps a value between two bounds.";
    Function::on_integers(name, doc, &["value", "low", "high"], body)
}

fn percent_function(name: &str) -> Function {
    let product = Expr::var("value").times(Expr::var("percent"));
    let body = vec![Line::Return(product.divided_by(Expr::Int(100)))];
    let doc = "Takes a percentage of a value.";
    Function::on_integers(name, doc, &["value", "percent"], body)
}

fn blend_function(name: &str) -> Function {
    let weighted = Expr::var("first").times(Expr::var("weight"));
    let sum = weighted.plus(Expr::var("second"));
    let weights = Expr::var("weight").plus(Expr::Int(1));
    let body = vec![Line::Return(sum.divided_by(weights))];
    let doc = "Averages two values, favouring the first.";
    Function::on_integers(name, doc, &["first", "second", "weight"], body)
}

fn trace_function(name: &str) -> Function {
    if name.ends_with("once") {
        reporter(name, "Reports a value that is worth one line a run.", 100)
    } else if name.ends_with('s') {
        reporter(name, "Reports a value that stands for several.", 1)
    } else {
        reporter(name, "Reports a value unless it is zero.", 0)
    }
}

/// A function that prints a value if it is above the threshold.
fn reporter(name: &str, doc: &str, threshold: u32) -> Function {
    Function {
        name: name.to_owned(),
        doc: doc.to_owned(),
        parameters: vec![
            Variable::new("label", Type::Text),
            Variable::new("value", Type::Int),
        ],
        returns: None,
        body: vec![
            Line::If(Expr::var("value").exceeds(Expr::Int(threshold))),
            Line::Print {
                label: "label".to_owned(),
                value: "value".to_owned(),
            },
            Line::END,
        ],
    }
}
