use super::check;

#[test]
fn paths_are_followed_through_modules_uses_and_globs() {
    check(
        r#"
=== Cargo.toml
[package]
name = "my-shop"
edition = "2021"
=== src/lib.rs
#[macro_use]
mod macros;
mod money;
#[path = "odd/place.rs"]
pub mod moved;
mod till;
#[cfg_attr(unix, path = "unix.rs")]
mod system;
pub use money::{self as cash, tax::*};
=== src/macros.rs
macro_rules! shout { () => {}; }
=== src/system.rs
pub fn open() {}
=== src/odd/place.rs
pub const LIMIT: u8 = 1;
=== src/money.rs
pub mod tax;
pub struct Price(pub u8);
pub enum Kind { Net, Gross }
pub fn tax() {}
pub fn total() {}
#[cfg(unix)]
pub fn either() {}
#[cfg(not(unix))]
pub fn either() {}
=== src/money/tax.rs
pub fn rate() {}
fn drop() {}
pub trait Taxed {}
=== src/stray.rs
fn a() {
    crate::money::total(); //= out
}
=== src/till.rs
use std::fmt;
use crate::money::{self, Kind, Price as Cost, tax, tax::*, total, Kind::Net};

impl Taxed for u8 {} //= Taxed@src/money/tax.rs
fn ring<Kind>(own: Kind) -> fmt::Result { //= own
    let a: Vec<Cost>; //= Price@src/money.rs
    let b = money::Kind::Gross; //= Kind@src/money.rs
    tax(); //= tax@src/money.rs
    tax::rate(); //= rate@src/money/tax.rs
    let c = super::moved::LIMIT; //= LIMIT@src/odd/place.rs
    let Cost(d) = b; //= Price@src/money.rs
    drop(d); //= out
    d.total(); //= own
    shout!(); //= shout@src/macros.rs
    assert_eq!(crate::rate(), 1); //= rate@src/money/tax.rs
    quote!(tax()); //= out
    let e = Net; //= out
    money::either(); //= out
    crate::system::open(); //= out
    if let Some(total) = e {
        total(1); //= own
    } else {
        total(2); //= total@src/money.rs
    }
    let total = total(3); //= total@src/money.rs
    total(4); //= own
    {
        fn rate() {}
        rate(5); //= own
    }
}
mod tests {
    use super::*;
    fn b() {
        Cost::new(6); //= Price@src/money.rs
    }
}
=== tests/outside.rs
fn a() {
    my_shop::cash::total(); //= total@src/money.rs
}
"#,
    );
}

#[test]
fn a_workspace_links_crates_by_path() {
    check(
        r#"
=== Cargo.toml
[workspace.package]
edition = "2024"
[workspace.dependencies]
base = { path = "core", package = "the-core" }
=== core/Cargo.toml
[package]
name = "the-core"
=== core/src/lib.rs
mod inner;
mod user;
pub use inner::*;
#[macro_export]
macro_rules! make { () => {}; }
=== core/src/inner.rs
pub fn start() {}
=== core/src/user.rs
use inner::start;
fn in_the_first_edition() {
    start(); //= start@core/src/inner.rs
}
=== old/Cargo.toml
[package]
name = "old"
=== old/src/lib.rs
pub fn stop() {}
=== app/Cargo.toml
[package]
name = "app"
edition.workspace = true
[dependencies]
base.workspace = true
old = "1"
log = "0.4"
=== app/src/main.rs
use a::round;
mod a { pub use super::b::*; pub use super::b::round; }
mod b { pub use super::a::*; pub use super::a::round; }
fn main() {
    base::start(); //= start@core/src/inner.rs
    base::make!(); //= make@core/src/lib.rs
    old::stop(); //= out
    log::start(); //= own
    round();
}
"#,
    );
}

#[test]
fn format_strings_global_paths_and_foreign_globs_leave_doubt() {
    check(
        r#"
=== Cargo.toml
[package]
name = "app"
edition = "2021"
=== src/lib.rs
pub const LIMIT: u8 = 4;
pub const WIDTH: usize = 4;
pub struct Error;
pub fn name() {}
=== src/main.rs
use app::{Error, LIMIT, WIDTH};
fn main() {
    println!("{LIMIT}"); //= out
    let a = LIMIT + 1; //= out
    let b = LIMIT + 2; //= LIMIT@src/lib.rs
    println!("{:WIDTH$}", a); //= out
    println!("{a} LIMIT"); //= own
    ::app::name(); //= out
    use_it(app::name); //= out
}
fn other() {
    use std::fmt::*;
    let c = Error {}; //= out
}
"#,
    );
}
