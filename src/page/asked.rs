//! A request of the page. The other side is `web/page/js/engine/messages.js`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oddsmith_engine::{Diagnostic, Result};
use oddsmith_games::ladder::Question as About;
use oddsmith_report::html::Kind;
use oddsmith_report::{Style, View};
use serde::Deserialize;

use crate::{Ladder, LadderQuestion, Request, TableFile};

const SIMULATED_RUNS: u64 = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Asked {
    pub question: Question,
    #[serde(default)]
    pub look: Look,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    command: Command,
    ladder: About,
    files: Vec<File>,
    table: Option<Upload>,
    set: Vec<(String, String)>,
    sweep: Vec<(String, String)>,
    method: Method,
    explain: bool,
    strategy: bool,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Command {
    #[default]
    Programs,
    DeathSaves,
    Dpr,
    Ladder,
    Catalog,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Auto,
    Exact,
    Float,
    Simulate,
}

/// Its name is only a label, or that of a built-in ladder: no file is ever opened.
#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct File {
    name: String,
    text: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Upload {
    name: String,
    base64: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub format: Format,
    pub without: Vec<Kind>,
    view: Option<View>,
    overlay: bool,
    full: bool,
    width: Option<u16>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Json,
    Csv,
    Pieces,
}

impl Look {
    pub fn style(&self) -> Style {
        let usual = Style::default();
        let (view, pixels) = (self.view.unwrap_or(usual.view), self.width.unwrap_or(usual.pixels));
        Style { view, pixels, overlay: self.overlay, full: self.full, full_switch: "“All rows”", ..usual }
    }
}

impl Question {
    /// `None` asks for the catalog.
    pub fn request(&self) -> Result<Option<Request>> {
        let texts = || self.files.iter().map(File::named_text).collect::<Result<Vec<_>>>();
        let mut request = match self.command {
            Command::Catalog => return Ok(None),
            Command::Programs => Request::named_programs(texts()?),
            Command::DeathSaves => Request::death_saves(),
            Command::Dpr => Request::damage(texts()?),
            Command::Ladder => Request::ladder(self.about_ladders()?, self.files.iter().map(File::ladder)),
        };
        request = self.set.iter().fold(request, |request, (name, value)| request.set(name, value));
        request = self.sweep.iter().fold(request, |request, (name, values)| request.sweep(name, values));
        request = match self.method {
            Method::Auto => request,
            Method::Exact => request.exact(),
            Method::Float => request.float(),
            Method::Simulate => request.simulate(SIMULATED_RUNS),
        };
        request = if self.explain { request.explain() } else { request };
        request = if self.strategy { request.strategy() } else { request };
        Ok(Some(match &self.table {
            Some(table) if self.ladder != About::Fit => request.activity(table.read()?),
            _ => request,
        }))
    }

    fn about_ladders(&self) -> Result<LadderQuestion> {
        Ok(match (&self.ladder, &self.table) {
            (About::Show, _) => LadderQuestion::Show,
            (About::Climb, _) => LadderQuestion::Climb,
            (About::Ranks, _) => LadderQuestion::Ranks,
            (About::Population, _) => LadderQuestion::Population,
            (About::Seasons, _) => LadderQuestion::Seasons,
            (About::Fit, Some(table)) => LadderQuestion::Fit(table.read()?),
            (About::Fit, None) => {
                return Err(Diagnostic::error("a fit needs a table of ranks and their shares"));
            }
        })
    }
}

impl File {
    fn named_text(&self) -> Result<(&str, &str)> {
        let text =
            self.text.as_deref().ok_or_else(|| Diagnostic::error(format!("`{}` has no text", self.name)));
        Ok((&self.name, text?))
    }

    fn ladder(&self) -> Ladder {
        self.text.as_ref().map_or_else(|| Ladder::built_in(&self.name), |text| Ladder::file(&self.name, text))
    }
}

impl Upload {
    fn read(&self) -> Result<TableFile> {
        let bytes = BASE64_STANDARD.decode(&self.base64);
        let bytes =
            bytes.map_err(|cause| Diagnostic::error(format!("`{}` is not in base64: {cause}", self.name)));
        Ok(TableFile::new(&self.name, bytes?))
    }
}
