//! Parses the name of a choice, and lists the choices when it is unknown.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use strum::VariantArray;

pub fn one_of<T>(name: &str) -> Result<T, String>
where
    T: FromStr + VariantArray + Display,
{
    if let Ok(choice) = name.trim().parse() {
        return Ok(choice);
    }
    let choices: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
    let choices = choices.join(", ");
    Err(format!("`{name}` is unknown. Choose from: {choices}"))
}

pub fn one_or_all<T>(name: &str) -> Result<Vec<T>, String>
where
    T: FromStr + VariantArray + Display + Copy,
{
    if name.trim().eq_ignore_ascii_case("all") {
        Ok(T::VARIANTS.to_vec())
    } else {
        Ok(vec![one_of(name)?])
    }
}

/// Reads a list of names, in which `all` stands for every choice.
pub fn deserialize_list<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr + VariantArray + Display + Copy,
{
    let mut choices = Vec::new();
    for name in Vec::<String>::deserialize(deserializer)? {
        let named = one_or_all::<T>(&name).map_err(serde::de::Error::custom)?;
        choices.extend(named);
    }
    Ok(choices)
}

/// Reads the choice from a record as from a flag: in any letter case, and with the same message.
#[macro_export]
macro_rules! deserialize_by_name {
    ($choice:ty) => {
        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::names::one_of(&String::deserialize(deserializer)?)
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
