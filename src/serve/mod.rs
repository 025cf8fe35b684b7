//! `oddsmith serve`: the page and its answers, for this machine alone.

mod answer;
mod files;
mod guard;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn;
use axum::routing::{get, post};

pub use answer::Limits;

/// Port 0 takes any that is free.
pub fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

/// Returns only if it cannot start.
pub fn run(listener: TcpListener, limits: Limits) -> io::Result<()> {
    let routes = Router::new()
        .route("/answer", post(answer::answer))
        .fallback(get(files::file))
        .with_state(Arc::new(answer::Office::new(limits)))
        .layer(from_fn(guard::guard));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}
