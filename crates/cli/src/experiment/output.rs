//! Where the results go.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use isokex_experiment::{Design, Plot, Results, Rows, Sample};

use super::args::{Args, OutputArgs};
use crate::{Usage, files};

/// Finds the mistakes that would otherwise show only after a long run, or destroy an input.
pub(super) fn check(args: &Args) -> Result<()> {
    let outputs: Vec<_> = outputs(args).collect();
    let inputs = [&args.model.profile, &args.model.cpu_times, &args.live.ca];
    let inputs = inputs.into_iter().flatten().filter(|path| path.is_file());
    let mut taken: Vec<_> = inputs.flat_map(fs::canonicalize).collect();
    let printed = outputs.iter().filter(|path| files::is_standard_output(path)).count();
    ensure!(
        printed + usize::from(args.output.json) <= 1,
        Usage("only one of --json and the files can go to standard output".into())
    );
    for path in outputs.into_iter().filter(|path| !files::is_standard_output(path)) {
        let (name, absolute) = (files::name(path), std::path::absolute(path)?);
        let directory = absolute.parent().and_then(|parent| fs::canonicalize(parent).ok());
        let directory = directory.filter(|directory| directory.is_dir() && !path.is_dir());
        let Some((directory, file)) = directory.zip(path.file_name()) else {
            bail!("cannot write {name}; name a file in a directory that exists")
        };
        let place = fs::canonicalize(path).unwrap_or_else(|_| directory.join(file));
        let is_device = place.exists() && !place.is_file();
        ensure!(
            is_device || !taken.contains(&place),
            Usage(format!("{name} is named twice; give each output a file of its own"))
        );
        files::check_replaceable(path)?;
        taken.push(place);
    }
    args.output.plots.iter().try_for_each(|directory| {
        fs::create_dir_all(directory)
            .with_context(|| format!("cannot make {}", files::name(directory)))
    })
}

/// Tries every output, so that one that fails does not lose the run.
pub(super) fn deliver(
    args: &Args,
    results: &Results,
    plots: impl FnOnce() -> Result<Vec<Plot>>,
) -> Result<()> {
    let OutputArgs { json, report, plots: directory, .. } = &args.output;
    let mut outcome = match json {
        true => files::print(format!("{}\n", results.to_json())),
        false if outputs(args).any(files::is_standard_output) => Ok(()),
        false => files::print(results.to_text()),
    };
    if report.is_none() && directory.is_none() {
        return outcome;
    }
    let plots = plots()?;
    if let Some(path) = report {
        outcome = files::write_public(path, results.to_html(&plots).as_bytes()).and(outcome);
    }
    if let Some(directory) = directory {
        for Plot { name, svg, .. } in &plots {
            let path = directory.join(name).with_extension("svg");
            outcome = files::write_public(&path, svg.as_bytes()).and(outcome);
        }
    }
    outcome
}

/// The file of `--csv`, if there is one.
pub(super) struct Csv<'a>(Option<(&'a Path, Rows<Box<dyn Write + Send>>)>);

impl<'a> Csv<'a> {
    pub(super) fn open(args: &'a OutputArgs, design: &Design) -> Result<Self> {
        let Some(path) = &args.csv else { return Ok(Self(None)) };
        Ok(Self(Some((path, Rows::new(files::open_rows(path)?, design)?))))
    }

    pub(super) fn write(&mut self, sample: &Sample) -> Result<()> {
        self.with(|rows| rows.write(sample))
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.with(Rows::flush)
    }

    fn with(
        &mut self,
        step: impl FnOnce(&mut Rows<Box<dyn Write + Send>>) -> Result<()>,
    ) -> Result<()> {
        let Some((path, rows)) = &mut self.0 else { return Ok(()) };
        step(rows).with_context(|| match files::is_standard_output(path) {
            true => "cannot write to standard output".into(),
            false => format!("cannot write {}", files::name(path)),
        })
    }
}

fn outputs(args: &Args) -> impl Iterator<Item = &Path> {
    let paths = [&args.output.csv, &args.output.report, &args.model.save_cpu_times];
    paths.into_iter().filter_map(Option::as_deref)
}
