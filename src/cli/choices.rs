//! Flags that take one of a list of names, which `--help` and the shells' completions offer.

use std::ffi::OsStr;
use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use repobench_common::names;
use strum::VariantArray;

#[derive(Clone)]
pub struct Choices<V> {
    parse: fn(&str) -> Result<V, String>,
    offered: Vec<&'static str>,
}

impl<V> Choices<V> {
    pub fn new(parse: fn(&str) -> Result<V, String>, offered: Vec<&'static str>) -> Self {
        Self { parse, offered }
    }
}

pub fn names_of<T: VariantArray + Display>() -> impl Iterator<Item = &'static str> {
    T::VARIANTS.iter().map(|choice| &*choice.to_string().leak())
}

pub fn one_of<T: FromStr + VariantArray + Display>() -> Choices<T> {
    Choices {
        parse: names::one_of,
        offered: names_of::<T>().collect(),
    }
}

pub fn one_or_all<T: FromStr + VariantArray + Display + Copy>() -> Choices<Vec<T>> {
    Choices {
        parse: names::one_or_all,
        offered: names_of::<T>().chain(["all"]).collect(),
    }
}

impl<V: Clone + Send + Sync + 'static> TypedValueParser for Choices<V> {
    type Value = V;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<V, clap::Error> {
        self.parse.parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.offered.iter().map(PossibleValue::new)))
    }
}
