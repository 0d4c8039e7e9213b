//! `neutron-board`: a board in the browser.
//!
//! The page is the GUI and speaks the engine's text protocol itself. This program serves the page and
//! joins each of its WebSockets to one engine process. Neither knows any rules.

mod assets;
mod bridge;
mod command;
mod copies;
mod engine;
mod guard;
mod watch;

use std::io::{self, ErrorKind, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use axum::{Router, middleware};
use clap::Parser;
use tokio::net::TcpListener;

use engine::{Launcher, Setting};

/// Play and analyse Neutron and its relatives in the browser.
#[derive(Parser)]
#[command(name = "neutron-board", version)]
struct Args {
    /// The port on 127.0.0.1 to serve on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 19780)]
    port: u16,
    /// The engine to run [default: the `neutron` beside this program]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// An engine option for play and analysis, such as Threads=4; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<Setting>,
    /// A TOML file of more variants
    #[arg(long, value_name = "FILE", value_parser = Setting::variant_path)]
    variant_path: Option<Setting>,
    /// Follow a match: the file that `neutron match --live FILE` keeps
    #[arg(long, value_name = "FILE")]
    watch: Option<PathBuf>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match serve(Args::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: {error:#}").unwrap_or_default();
            ExitCode::FAILURE
        }
    }
}

async fn serve(args: Args) -> Result<()> {
    let program = match args.engine {
        Some(path) => path,
        None => engine_beside_us()?,
    };
    let launcher = Launcher::new(program, args.variant_path.into_iter().chain(args.options).collect());
    launcher.check().await?;

    let listener = listen(args.port).await?;
    let address = listener.local_addr()?;
    let url = format!("http://{address}/{}", if args.watch.is_some() { "watch" } else { "" });
    writeln!(io::stdout(), "{url}")?;
    if !args.no_open
        && let Err(error) = open::that_detached(&url)
    {
        writeln!(io::stderr(), "cannot open a browser ({error}); go to the address above").unwrap_or_default();
    }

    let app = Router::new()
        .merge(assets::routes())
        .merge(args.watch.map(watch::routes).unwrap_or_default())
        .merge(bridge::routes(launcher))
        .merge(copies::routes())
        .layer(middleware::from_fn_with_state(address.port(), guard::screen));
    // Answers are a few short lines, which Nagle's algorithm would hold back for 40 ms.
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, app).await?)
}

fn engine_beside_us() -> Result<PathBuf> {
    let us = std::env::current_exe().context("cannot tell where this program is; name the engine with --engine")?;
    Ok(us.with_file_name(format!("neutron{}", std::env::consts::EXE_SUFFIX)))
}

async fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("port {port} is in use; choose another with --port (0 picks a free one)"),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })
}
