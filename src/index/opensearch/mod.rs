//! An index in an OpenSearch cluster. `docs/opensearch.md` describes the layout.
//!
//! OpenSearch has no transactions, so each record carries the stamps of the commits that added and
//! removed it, and one small record, the head, says which stamps count.

mod bulk;
mod client;
mod endpoint;
mod generations;
mod head;
mod lease;
mod postings;
mod records;
mod salvage;
mod view;
mod writer;

use std::path::Path;
use std::sync::Arc;

use super::{Catalogue, Error, Finish, Patience, Result, Sound, Storage, View, Writer};
use client::Client;
use endpoint::Endpoint;
use head::{Commit, Head};
use lease::Lease;
use salvage::Salvage;
use view::{ClusterView, Viewer};
use writer::ClusterWriter;

/// An index in an OpenSearch cluster.
pub(crate) struct OpenSearch {
    /// Or why the address cannot be used, which every call then reports.
    client: Result<Arc<Client>, String>,
}

impl OpenSearch {
    /// The index at `location`, if that is an HTTP address.
    pub fn at(location: &Path) -> Option<Self> {
        let address = location.to_string_lossy();
        let scheme = address.split_once("://")?.0.to_ascii_lowercase();
        let connect = |endpoint| Client::new(endpoint).map(Arc::new).map_err(|e| e.to_string());
        matches!(&*scheme, "http" | "https")
            .then(|| Self { client: Endpoint::parse(&address).and_then(connect) })
    }

    fn client(&self) -> Result<&Arc<Client>> {
        self.client.as_ref().map_err(|why| Error::Refused(why.clone()))
    }

    /// The last commit, or `None` if the name is free.
    fn live(&self) -> Result<Option<Commit>> {
        let client = self.client()?;
        let mut head = Head::read(client)?;
        if head.is_none() && generations::is_name_taken(client)? {
            // Another process may have created it just now.
            let foreign = format!(
                "{} is taken, and is not a cribcheck index or has lost {}; choose another name",
                self.location(),
                Head::index(client)
            );
            head = Some(Head::read(client)?.ok_or(Error::Refused(foreign))?);
        }
        Ok(head.and_then(|(head, _)| head.live))
    }

    fn open(&self) -> Result<ClusterView> {
        let live = self.live()?.ok_or_else(|| Error::Missing(self.location()))?;
        Ok(ClusterView::new(self.client()?.clone(), live, Viewer::Reader))
    }
}

impl Storage for OpenSearch {
    fn location(&self) -> String {
        self.client.as_ref().map_or("OpenSearch".into(), |client| client.endpoint.location())
    }

    fn create(&self, patience: &Patience) -> Result<bool> {
        if self.live()?.is_some() {
            return Ok(false);
        }
        let client = self.client()?;
        generations::create_head_index(client)?;
        let lease = Lease::take(client, "creating the index", patience)?;
        if lease.head()?.live.is_some() {
            return Ok(false);
        }
        Box::new(ClusterWriter::replacement(client, lease)?).finish(Finish::default())?;
        Ok(true)
    }

    fn ensure_exists(&self) -> Result<()> {
        self.open().map(drop)
    }

    fn view(&self) -> Result<Arc<dyn View>> {
        let view = self.open()?;
        view.check_size()?;
        Ok(Arc::new(view))
    }

    fn writer(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>> {
        self.ensure_exists()?;
        let client = self.client()?;
        Ok(Box::new(ClusterWriter::open(client, Lease::take(client, job, patience)?)?))
    }

    fn replacement(&self, job: &str, patience: &Patience) -> Result<Box<dyn Writer>> {
        let client = self.client()?;
        if self.live()?.is_none() {
            generations::create_head_index(client)?;
        }
        Ok(Box::new(ClusterWriter::replacement(client, Lease::take(client, job, patience)?)?))
    }

    /// OpenSearch checks its own files, so what is left to check is that no record has gone.
    fn validate(&self) -> Result<Sound> {
        let view = self.open()?;
        match view.check_chunk_count() {
            Err(Error::Damaged(damage)) => Ok(Err(vec![damage])),
            checked => checked.map(|()| Sound::Ok(Arc::new(view))),
        }
    }

    fn salvage(&self) -> Result<(Arc<dyn Catalogue>, Vec<String>)> {
        let (salvage, losses) = Salvage::of(self.open()?)?;
        Ok((Arc::new(salvage), losses))
    }

    fn heal(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
