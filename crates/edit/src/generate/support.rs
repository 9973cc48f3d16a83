//! The helper modules that every generated project shares.

use repobench_common::Dice;

use crate::program::{Callee, Expr, Function, Item, Line, Module, ModulePath, Type, Variable};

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
        let package = dice
            .pick(&["common", "shared", "support", "toolkit"])
            .to_owned();
        let numeric = ModulePath {
            package: package.clone(),
            name: dice.pick(&["numeric", "arith", "maths"]).to_owned(),
        };
        let telemetry = ModulePath {
            package,
            name: dice.pick(&["telemetry", "tracing", "probes"]).to_owned(),
        };
        let stem = format!(
            "{}_{}",
            dice.pick(&["trace", "record", "note", "emit"]),
            dice.pick(&["step", "metric", "event", "gauge"])
        );
        // Any of the three may be the one to remove, so the shortest name gives nothing away.
        let traces = dice.shuffled([stem.clone(), format!("{stem}s"), format!("{stem}_once")]);
        let trace = |index: usize| Callee::of(&telemetry, &traces[index]);
        Self {
            clamp: Callee::of(
                &numeric,
                dice.pick(&["clamp_to", "keep_within", "bound_by"]),
            ),
            percent: Callee::of(&numeric, dice.pick(&["percent_of", "scale_by", "share_of"])),
            blend: Callee::of(
                &numeric,
                dice.pick(&["blend_with", "mix_values", "weigh_against"]),
            ),
            trace: trace(0),
            near_traces: [trace(1), trace(2)],
            numeric,
            telemetry,
        }
    }

    /// The modules, with only the functions that `users` call.
    pub fn modules(&self, users: &[&Module]) -> Vec<Module> {
        let used: Vec<&Callee> = users
            .iter()
            .flat_map(|module| module.imports())
            .map(|(_, callee)| callee)
            .collect();
        let module = |path: &ModulePath, doc: &str, mut functions: Vec<Function>| {
            functions.retain(|function| used.contains(&&Callee::of(path, &function.name)));
            functions.sort_by(|a, b| a.name.cmp(&b.name));
            let items: Vec<Item> = functions.into_iter().map(Item::Function).collect();
            (!items.is_empty()).then(|| Module {
                path: path.clone(),
                doc: doc.to_owned(),
                items,
            })
        };
        let traces = [&self.trace, &self.near_traces[0], &self.near_traces[1]].map(trace_function);
        let modules = [
            module(&self.numeric, "Integer helpers.", self.numeric_functions()),
            module(&self.telemetry, "Diagnostic output.", traces.into()),
        ];
        modules.into_iter().flatten().collect()
    }

    fn numeric_functions(&self) -> Vec<Function> {
        let var = Expr::var;
        let bound = |operator, limit| {
            [
                Line::If(var("value").op(operator, var(limit))),
                Line::Return(var(limit)),
                Line::END,
            ]
        };
        let clamp = [
            &bound("<", "low")[..],
            &bound(">", "high"),
            &[Line::Return(var("value"))],
        ]
        .concat();
        let percent = var("value").op("*", var("percent")).op("/", Expr::Int(100));
        let blend = var("first")
            .op("*", var("weight"))
            .op("+", var("second"))
            .op("/", var("weight").op("+", Expr::Int(1)));
        vec![
            integer_function(
                &self.clamp.name,
                "Keeps a value between two bounds.",
                &["value", "low", "high"],
                clamp,
            ),
            integer_function(
                &self.percent.name,
                "Takes a percentage of a value.",
                &["value", "percent"],
                vec![Line::Return(percent)],
            ),
            integer_function(
                &self.blend.name,
                "Averages two values, favouring the first.",
                &["first", "second", "weight"],
                vec![Line::Return(blend)],
            ),
        ]
    }
}

pub fn integer_function(name: &str, doc: &str, parameters: &[&str], body: Vec<Line>) -> Function {
    let parameters = parameters
        .iter()
        .map(|name| Variable::new(name, Type::Int))
        .collect();
    Function {
        name: name.to_owned(),
        doc: doc.to_owned(),
        parameters,
        returns: Some(Type::Int),
        body,
    }
}

fn trace_function(callee: &Callee) -> Function {
    let (doc, threshold) = match &callee.name {
        name if name.ends_with("once") => ("Reports a value that is worth one line a run.", 100),
        name if name.ends_with('s') => ("Reports a value that stands for several.", 1),
        _ => ("Reports a value unless it is zero.", 0),
    };
    let body = vec![
        Line::If(Expr::var("value").op(">", Expr::Int(threshold))),
        Line::Print("label".to_owned(), "value".to_owned()),
        Line::END,
    ];
    let parameters = vec![
        Variable::new("label", Type::Text),
        Variable::new("value", Type::Int),
    ];
    Function {
        name: callee.name.clone(),
        doc: doc.to_owned(),
        parameters,
        returns: None,
        body,
    }
}
