//! Damage per round of some builds, as a [`Query`].

use std::sync::Arc;

use oddsmith_core::{Answer, Budget, Param, Params, Query, Rational, Result, Setting, Settings, Source};

use super::build::Build;
use super::file::{BuildFile, Read};
use super::options::Overrides;
use super::{analysis, reading};
use crate::toml_text::tell_apart;

pub struct DamageQuery {
    /// The user's own come first.
    files: Vec<BuildFile>,
    own: usize,
}

impl DamageQuery {
    /// With `has_blank`, the options describe one attack, which comes first.
    pub fn parse(sources: &[Arc<Source>], baselines: &[Arc<Source>], has_blank: bool) -> Result<Self> {
        let all = [sources, baselines].concat();
        let mut files = all.iter().map(BuildFile::parse).collect::<Result<Vec<_>>>()?;
        tell_apart(files.iter_mut().map(|file| &mut file.name).collect(), &all);
        files.splice(..0, has_blank.then(BuildFile::blank));
        Ok(Self { own: files.len() - baselines.len(), files })
    }
}

impl Query for DamageQuery {
    fn params(&self) -> Vec<Param> {
        Overrides::params()
    }

    fn answer(&self, values: &[Setting], settings: Settings, budget: &Budget) -> Result<Answer> {
        let (overrides, mut answer, mut all) = (Overrides::of(values), Answer::default(), Vec::<Read>::new());
        for (at, file) in self.files.iter().enumerate() {
            let read = match at < self.own {
                true => file.build(&overrides)?,
                false => file.baseline(&overrides, all.first().filter(|_| self.own > 0))?,
            };
            // Over many levels, how each damage was read would fill the screen.
            let is_told = at < self.own && !(settings.is_swept && overrides.level.is_some() && read.varies);
            reading::add(&mut answer, &read.build, self.files.len() > 1, is_told);
            all.push(read);
        }
        let notes = Vec::from_iter(all.iter_mut().flat_map(|read| std::mem::take(&mut read.notes)));
        let builds = Vec::from_iter(all.into_iter().map(|read| read.build));
        answer.notes.extend(unlike_targets(&builds, self.own));
        answer.extend(analysis::at_point(&builds, overrides.rounds as u32, settings, budget)?);
        answer.notes.extend(notes);
        Ok(answer)
    }

    fn over_sweep(&self, param: &str, points: &[(Rational, &Answer)]) -> Answer {
        analysis::over_sweep(param, points, &Vec::from_iter(self.files.iter().map(|file| file.name.clone())))
    }
}

/// A comparison is only fair against one target. The first `own` builds are the user's.
fn unlike_targets(builds: &[Build], own: usize) -> Option<String> {
    let first = builds.first()?;
    builds[..own].iter().find_map(|other| {
        let (a, b) = (&first.target, &other.target);
        let what = match () {
            _ if (a.conditions, a.flat_check) != (b.conditions, b.flat_check) => "conditions",
            _ if [&a.resistances, &a.weaknesses, &a.immunities]
                != [&b.resistances, &b.weaknesses, &b.immunities] =>
            {
                "defences"
            }
            _ => return None,
        };
        let baselines = if own < builds.len() { ", and the baselines face the first of them" } else { "" };
        Some(format!(
            "{} and {} face targets with different {what}{baselines}. \
             To compare like with like, give each file the same `[target]`.",
            first.name, other.name
        ))
    })
}
