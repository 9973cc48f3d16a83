//! Finds the pause that a provider asks for, in its headers or in its error.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::network::header;

pub fn retry_after(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let seconds = from_milliseconds_header(headers)
        .or_else(|| from_standard_header(headers))
        .or_else(|| from_details(error))?;
    Duration::try_from_secs_f64(seconds).ok()
}

fn from_milliseconds_header(headers: &HeaderMap) -> Option<f64> {
    let milliseconds: f64 = header(headers, "retry-after-ms")?.parse().ok()?;
    Some(milliseconds / 1e3)
}

/// The header holds seconds or a date.
fn from_standard_header(headers: &HeaderMap) -> Option<f64> {
    let value = header(headers, "retry-after")?;
    if let Ok(seconds) = value.parse() {
        return Some(seconds);
    }
    let end = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
    Some(end.duration_since(Timestamp::now()).as_secs_f64().max(0.0))
}

/// Google's way, such as `"retryDelay": "7s"`.
fn from_details(error: &Value) -> Option<f64> {
    let details = error["details"].as_array()?;
    details
        .iter()
        .filter_map(|detail| detail["retryDelay"].as_str())
        .find_map(|delay| delay.trim_end_matches('s').parse().ok())
}
