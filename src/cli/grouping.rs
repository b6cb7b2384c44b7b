//! Which files make up one submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use cribcheck::read;
use cribcheck::review::Submission;
use regex::Regex;

#[derive(Clone)]
pub enum GroupBy {
    Folder,
    Pattern(Regex),
}

impl FromStr for GroupBy {
    type Err = anyhow::Error;

    fn from_str(written: &str) -> anyhow::Result<Self> {
        if written == "folder" {
            return Ok(Self::Folder);
        }
        let pattern = Regex::new(written).ok();
        pattern
            .map(Self::Pattern)
            .context("give `folder`, or a regular expression such as '^[^_]+'")
    }
}

impl GroupBy {
    /// Joins the files of each submission. A file that belongs to none stays on its own.
    pub fn join(
        &self,
        paths: &[PathBuf],
        files: Vec<Submission>,
    ) -> anyhow::Result<Vec<Submission>> {
        let ids: Vec<&str> = files.iter().map(|file| file.id.as_str()).collect();
        let names: Vec<Option<String>> = match self {
            Self::Folder => folders(paths, &ids),
            Self::Pattern(pattern) => ids.iter().map(|id| matched(pattern, id)).collect(),
        };
        ensure!(names.iter().any(Option::is_some), "--group-by puts no file in a submission");
        let (mut submissions, mut grouped) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (file, name) in files.into_iter().zip(names) {
            match name {
                Some(name) => grouped.entry(name).or_default().push(file),
                None => submissions.push(file),
            }
        }
        submissions.extend(grouped.into_iter().map(|(name, mut files)| {
            files.sort_by(|a, b| a.id.cmp(&b.id));
            Submission::joined(name, files)
        }));
        Ok(submissions)
    }
}

/// What the pattern's first group, or else the whole of it, matches in the file's name. A pattern
/// with a slash is matched against the whole id.
fn matched(pattern: &Regex, id: &str) -> Option<String> {
    let name = if pattern.as_str().contains('/') { id } else { id.rsplit(['/', '\\']).next()? };
    let groups = pattern.captures(name)?;
    Some(groups.get(1).or(groups.get(0))?.as_str().to_owned()).filter(|name| !name.is_empty())
}

/// A submission is a folder at the first level at which a path's files part ways, as in
/// `cohort class`. Of several paths, one that holds files itself is a submission, as in
/// `cohort class/*`.
fn folders(paths: &[PathBuf], ids: &[&str]) -> Vec<Option<String>> {
    let mut names = vec![None; ids.len()];
    for root in paths.iter().map(read::id_of) {
        let is_inside = |id: &str| {
            id.strip_prefix(&root).is_some_and(|rest| rest.starts_with(['/', '\\', '!']))
        };
        let inside: Vec<usize> = (0..ids.len()).filter(|&at| is_inside(ids[at])).collect();
        let Some(&first) = inside.first() else { continue };
        let holds_all =
            |folder: &&Path| inside.iter().all(|&at| Path::new(ids[at]).starts_with(folder));
        let Some(top) = Path::new(ids[first]).ancestors().skip(1).find(holds_all) else { continue };
        let is_submission =
            paths.len() > 1 && inside.iter().any(|&at| Path::new(ids[at]).parent() == Some(top));
        for at in inside {
            let folder = Path::new(ids[at]).ancestors().skip(1).find(|f| f.parent() == Some(top));
            let folder =
                folder.map(|folder| folder.to_string_lossy().trim_end_matches('!').to_owned());
            names[at] = if is_submission { Some(root.clone()) } else { folder };
        }
    }
    names
}
