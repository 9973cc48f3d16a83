//! The one runtime, and the one way to make an HTTP client.

use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::HeaderMap;
use tokio::runtime::{Builder, Runtime};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// Runs a future. The runtime starts on first use, so `apply` never pays for it.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(start_runtime);
    RUNTIME.block_on(future)
}

fn start_runtime() -> Runtime {
    Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .expect("the system can start a thread")
}

pub fn client_builder() -> reqwest::ClientBuilder {
    #[allow(
        deprecated,
        reason = "aws-lc adds post-quantum key exchange, and 5% to the build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only if a provider is installed already, and any will do.
    let _ = provider.install_default();
    reqwest::Client::builder()
        .user_agent(concat!("repobench/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
