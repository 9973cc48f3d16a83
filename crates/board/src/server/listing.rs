//! The query of a listing.

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::failure::Failure;
use super::store::Order;

#[derive(Default)]
pub struct Listing {
    pub sort: Order,
    /// From 0.
    pub page: u32,
    pub model: String,
    /// Of a model's runs, those that do not count too.
    pub all: bool,
    /// Of a run's tasks, the failures alone.
    pub failed: bool,
}

impl<S: Sync> FromRequestParts<S> for Listing {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let wrong = |message: &str| Failure::new(StatusCode::BAD_REQUEST, message);
        let mut listing = Self::default();
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        for (name, value) in pairs.filter(|(_, value)| !value.is_empty()) {
            match &*name {
                "sort" => {
                    listing.sort = value
                        .parse()
                        .map_err(|_| wrong("`sort` takes score, mean, runs or model"))?
                }
                "page" => {
                    listing.page = value
                        .parse()
                        .map_err(|_| wrong("`page` takes a number, from 0"))?
                }
                "model" => listing.model = value.into_owned(),
                "all" => listing.all = value == "true",
                "failed" => listing.failed = value == "true",
                _ => {}
            }
        }
        Ok(listing)
    }
}
