//! Damage per round of some builds, as a [`Query`].

use std::sync::Arc;

use oddsmith_core::{Answer, Budget, Param, Params, Query, Rational, Result, Setting, Settings, Source};

use super::analysis;
use super::file::BuildFile;
use super::options::Overrides;
use crate::typed::tell_apart;

pub struct DamageQuery(Vec<BuildFile>);

impl DamageQuery {
    pub fn parse(sources: &[Arc<Source>]) -> Result<Self> {
        let mut files = sources.iter().map(BuildFile::parse).collect::<Result<Vec<_>>>()?;
        tell_apart(files.iter_mut().map(|file| &mut file.name).collect(), sources);
        files.extend(sources.is_empty().then(BuildFile::blank));
        Ok(Self(files))
    }
}

impl Query for DamageQuery {
    fn params(&self) -> Vec<Param> {
        Overrides::params()
    }

    fn answer(&self, values: &[Setting], settings: Settings, budget: &Budget) -> Result<Answer> {
        let overrides = Overrides::of(values);
        let (builds, credits): (Vec<_>, Vec<_>) =
            self.0.iter().map(|file| file.build(&overrides)).collect::<Result<_>>()?;
        let mut answer = analysis::at_point(&builds, overrides.rounds as u32, settings, budget)?;
        answer.notes.extend(credits.into_iter().flatten().map(String::from));
        Ok(answer)
    }

    fn over_sweep(&self, param: &str, points: &[(Rational, &Answer)]) -> Answer {
        analysis::over_sweep(param, points, &Vec::from_iter(self.0.iter().map(|file| file.name.clone())))
    }
}
