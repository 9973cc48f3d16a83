//! Parses the name of a choice, and lists the choices when it is unknown.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

pub fn one_of<T: FromStr + VariantArray + Display>(name: &str) -> Result<T, String> {
    let choices = || T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    name.trim().parse().map_err(|_| format!("`{name}` is unknown. Choose from: {}", choices()))
}
