//! The arguments of `serve`.

use std::io::ErrorKind;
use std::time::Duration;

use clap::Args;
use oddsmith::{Budget, Code, Error};

use super::limits;
use super::stop;
use super::terminal::say;
use crate::serve::{self, Limits};

const USUAL_PORT: u16 = 4761;

#[derive(Args)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any [default: 4761, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The memory for all requests together [default: 4GB, or half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = limits::size)]
    max_memory: Option<usize>,
    /// The time for each request
    #[arg(long, value_name = "TIME", value_parser = limits::time, default_value = "60s")]
    timeout: Duration,
    /// Work for a server, which starts this process itself
    #[arg(long, hide = true)]
    worker: bool,
}

impl Serve {
    pub fn run(&self) -> Result<(), Error> {
        let memory = self.max_memory.unwrap_or_else(limits::default_memory);
        if self.worker {
            serve::worker::work(memory);
            return Ok(());
        }
        let port = self.port.unwrap_or(USUAL_PORT);
        let listener = serve::listen(port).or_else(|cause| match self.port {
            None if cause.kind() == ErrorKind::AddrInUse => serve::listen(0),
            _ => Err(cause),
        });
        let failed = |cause| {
            Error::new(Code::Usage, format!("cannot serve on port {port}: {cause}"))
                .with_hint("choose another with `--port`; `--port 0` takes any that is free")
        };
        let listener = listener.map_err(failed)?;
        stop::watch(&Budget::default(), None, "")?;
        say(&format!(
            "oddsmith is at http://{}/ (Ctrl-C stops it)\n",
            listener.local_addr().map_err(failed)?
        ))?;
        serve::run(listener, Limits { memory, time: self.timeout }).map_err(failed)
    }
}
