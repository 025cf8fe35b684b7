//! `POST /answer`: lines of progress, and then the reply.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use oddsmith::Budget;
use oddsmith::page::{self, Desk};
use oddsmith_engine::Diagnostic;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;

const LONGEST_BODY: usize = 4 << 20;
/// The requests that are worked on at once. They share the memory evenly.
const AT_ONCE: usize = 2;
/// Those, and the ones that are being read or wait for a turn.
const MOST_OPEN: usize = 16;
/// How long a request may take to arrive, and then to get a turn.
const PATIENCE: Duration = Duration::from_secs(10);
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

pub struct Limits {
    /// For all requests together.
    pub memory: usize,
    /// For each.
    pub time: Duration,
}

pub struct Office {
    desk: Desk,
    limits: Limits,
    open: Arc<Semaphore>,
    turns: Arc<Semaphore>,
}

impl Office {
    pub fn new(limits: Limits) -> Self {
        let [open, turns] = [MOST_OPEN, AT_ONCE].map(|count| Arc::new(Semaphore::new(count)));
        Self { desk: Desk::default(), limits, open, turns }
    }
}

type Lines = mpsc::Sender<Result<String, Infallible>>;

pub async fn answer(
    State(office): State<Arc<Office>>,
    body: Body,
) -> Result<Response, (StatusCode, &'static str)> {
    const BUSY: (StatusCode, &str) =
        (StatusCode::SERVICE_UNAVAILABLE, "the server is busy with other questions; try again");
    let open = office.open.clone().try_acquire_owned().map_err(|_| BUSY)?;
    let request = timeout(PATIENCE, to_bytes(body, LONGEST_BODY))
        .await
        .map_err(|_| (StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive"))?
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "a request may be at most 4 MB long"))?;
    let turn = timeout(PATIENCE, office.turns.clone().acquire_owned())
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or(BUSY)?;
    let (lines, stream) = mpsc::channel(1);
    tokio::spawn(async move {
        attend(office, request, turn, lines).await;
        drop(open);
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(ReceiverStream::new(stream)))
        .into_response())
}

/// Has the work done, and stops it if the time is up or the client has left.
async fn attend(office: Arc<Office>, request: Bytes, turn: OwnedSemaphorePermit, lines: Lines) {
    let time = office.limits.time;
    let latest = Arc::new(Mutex::new(None));
    let heard = latest.clone();
    let budget = Budget::with_max_memory(office.limits.memory / AT_ONCE).on_progress(move |what, count| {
        *heard.lock().unwrap_or_else(PoisonError::into_inner) = Some((what.to_owned(), count));
    });
    let own = budget.clone();
    // The turn lasts until the work has really stopped.
    let work = tokio::task::spawn_blocking(move || (office.desk.answer(&request, &own), drop(turn)).0);
    let tell_progress = async {
        loop {
            sleep(PROGRESS_EVERY).await;
            if let Some((what, count)) = latest.lock().unwrap_or_else(PoisonError::into_inner).take() {
                // A client that is slow to read only misses some progress.
                let _ = lines.try_send(Ok(page::progress(&what, count) + "\n"));
            }
        }
    };
    let reply = tokio::select! {
        done = timeout(time, work) => match done {
            Ok(Ok(reply)) => reply,
            Ok(Err(_)) => page::refusal(&Diagnostic::error("oddsmith has a fault of its own; its terminal says more")),
            Err(_) => page::refusal(&too_slow(time)),
        },
        () = lines.closed() => String::new(),
        never = tell_progress => never,
    };
    budget.cancel();
    let _ = timeout(PATIENCE, lines.send(Ok(reply + "\n"))).await;
}

fn too_slow(time: Duration) -> Diagnostic {
    Diagnostic::limit(format!("no answer within the time limit of {}", humantime::format_duration(time)))
        .hint("try smaller numbers or another method, or start `oddsmith serve` with a longer `--timeout`")
}
