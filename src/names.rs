//! Parses the name of a choice, and lists the choices when it is unknown.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

pub fn one_of<T: FromStr + VariantArray + Display>(name: &str) -> Result<T, String> {
    let choices = || T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    name.trim().parse().map_err(|_| format!("`{name}` is unknown. Choose from: {}", choices()))
}

/// Reads the choice from a record as from a flag: in any letter case, and with the same message.
macro_rules! deserialize_by_name {
    ($choice:ty) => {
        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                crate::names::one_of(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use deserialize_by_name;
