//! Parses the name of a choice, and lists the choices when it is unknown.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use strum::VariantArray;

pub fn one_of<T: FromStr + VariantArray + Display>(name: &str) -> Result<T, String> {
    let choices = || {
        T::VARIANTS
            .iter()
            .map(T::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    name.trim()
        .parse()
        .map_err(|_| format!("`{name}` is unknown. Choose from: {}", choices()))
}

pub fn one_or_all<T: FromStr + VariantArray + Display + Copy>(
    name: &str,
) -> Result<Vec<T>, String> {
    if name.trim().eq_ignore_ascii_case("all") {
        Ok(T::VARIANTS.to_vec())
    } else {
        one_of(name).map(|one| vec![one])
    }
}

/// Reads a list of names, in which `all` stands for every choice.
pub fn deserialize_list<'de, D: Deserializer<'de>, T: FromStr + VariantArray + Display + Copy>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let lists: Result<Vec<_>, _> = Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(|name| one_or_all(name))
        .collect();
    Ok(lists.map_err(serde::de::Error::custom)?.concat())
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
