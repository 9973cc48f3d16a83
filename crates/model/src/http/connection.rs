//! The address of a provider's server, and an HTTP client that carries the key to it.

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::redirect::Policy;

use crate::network::client_builder;
use crate::provider::Provider;
use crate::secrets::Secrets;
use crate::settings::Settings;

const OLLAMA_PORT: u16 = 11434;
const ANTHROPIC_VERSION: HeaderValue = HeaderValue::from_static("2023-06-01");

pub fn base_url(provider: Provider, settings: &Settings) -> Result<String> {
    let path = provider.access().path;
    let given = given_address(provider, settings).with_context(|| {
        format!("{provider}/ needs the server's address, such as --base-url https://HOST{path}")
    })?;
    let has_scheme = given.contains("://");
    let scheme = match provider {
        _ if has_scheme => "",
        Provider::Azure => "https://",
        _ => "http://",
    };
    let mut url = Url::parse(&format!("{scheme}{given}")).context("--base-url is not a URL")?;
    ensure!(
        ["http", "https"].contains(&url.scheme()),
        "--base-url must start with http:// or https://"
    );
    ensure!(
        url.username().is_empty() && url.password().is_none() && url.query().is_none(),
        "--base-url may hold no password or query, for it is stored with the run. Put the key in \
         a variable and name it with --api-key-env"
    );
    if provider == Provider::Ollama && !has_scheme && url.port().is_none() {
        let _ = url.set_port(Some(OLLAMA_PORT));
    }
    // Azure's portal shows its address with or without the first half of the path.
    if url.path() == "/"
        || (provider == Provider::Azure && url.path().trim_matches('/') == "openai")
    {
        url.set_path(path);
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

fn given_address(provider: Provider, settings: &Settings) -> Option<String> {
    if let Some(address) = &settings.base_url {
        return Some(address.clone());
    }
    if let Some(variable) = provider.access().url_variable
        && let Ok(address) = std::env::var(variable)
        && !address.is_empty()
    {
        return Some(address);
    }
    provider.access().default_url.map(str::to_owned)
}

pub fn http_client(
    provider: Provider,
    settings: &Settings,
    base_url: &str,
) -> Result<reqwest::Client> {
    let mut builder = client_builder()
        .default_headers(headers(provider, settings, base_url)?)
        .read_timeout(settings.ping_timeout())
        // A redirect would carry the key to another host.
        .redirect(Policy::none());
    if base_url.starts_with("http://") {
        // Reading the system's certificates takes longer than many a whole run.
        builder = builder.tls_certs_only([]);
    }
    Ok(builder.build()?)
}

fn headers(provider: Provider, settings: &Settings, base_url: &str) -> Result<HeaderMap> {
    let is_usual = provider.access().default_url == Some(base_url) || provider == Provider::Azure;
    let is_hosted = base_url.starts_with("https://") && is_usual;
    let mut headers = HeaderMap::new();
    match Secrets::of(settings).key {
        Some(key) => add_key(&mut headers, provider, key)?,
        None if settings.api_key_env.is_some() => {
            bail!("the variable that --api-key-env names is not set")
        }
        None if is_hosted => {
            let variable = provider.access().key_variables[0];
            bail!("{} needs a key. Set {variable}", settings.model)
        }
        None => {}
    }
    if provider == Provider::Anthropic {
        headers.insert("anthropic-version", ANTHROPIC_VERSION);
    }
    Ok(headers)
}

fn add_key(headers: &mut HeaderMap, provider: Provider, key: String) -> Result<()> {
    let (name, value) = match provider {
        Provider::Google => ("x-goog-api-key", key),
        Provider::Anthropic => ("x-api-key", key),
        Provider::Azure => ("api-key", key),
        _ => ("authorization", format!("Bearer {key}")),
    };
    let mut value =
        HeaderValue::from_str(&value).context("the key holds a character that a header cannot")?;
    value.set_sensitive(true);
    headers.insert(name, value);
    Ok(())
}
