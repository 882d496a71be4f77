//! A node's etcd, and the members that it knows.

use std::net::IpAddr;

use super::documents::Documents;
use super::known::{Known, List};

pub struct Etcd<'a> {
    pub member_id: Known<'a, String>,
    pub cluster_id: Known<'a, String>,
    pub advertised: List<'a, IpAddr>,
    /// Only `talosctl etcd members` lists them all.
    pub members: List<'a, Member>,
    /// The members that its log has mentioned, which may have left since.
    pub mentioned: List<'a, Member>,
    pub has_leader: Known<'a, bool>,
}

pub struct Member {
    pub id: String,
    pub hostname: Option<String>,
    pub address: Option<IpAddr>,
    pub is_learner: bool,
}

/// The host and port of `https://[fd00::1]:6443/path`.
pub fn host_and_port(url: &str) -> Option<(String, u16)> {
    let authority = url.split_once("://")?.1.split('/').next()?;
    let (host, port) =
        authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).unwrap_or((authority, "443"));
    Some((host.trim_matches(['[', ']']).into(), port.parse().ok()?))
}

impl<'a> Etcd<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        let members = |resource: &str| {
            documents.list(resource, |row| {
                let address = row.text("/peer_urls/0").and_then(|url| host_and_port(&url)?.0.parse().ok());
                Some(row.cite(
                    "",
                    Member {
                        id: row.text("/id")?,
                        hostname: row.text("/hostname"),
                        address,
                        is_learner: row.is("/learner", "true"),
                    },
                ))
            })
        };
        Self {
            member_id: documents
                .value("etcdmembers.etcd", "/spec/memberID")
                .or(|| documents.value("etcd-status", "/member")),
            cluster_id: documents.value("etcd-cluster", "/cluster").or(|| {
                documents
                    .each("etcd-peer")
                    .filter_map(|line| line.known::<String>("/cluster").cited().cloned())
                    .next_back()
                    .into()
            }),
            advertised: documents.values("etcdspecs.etcd", "/spec/advertisedAddresses"),
            members: members("etcd-members"),
            mentioned: members("etcd-peer"),
            has_leader: documents.value("etcd-status", "/has_leader"),
        }
    }

    pub fn voters(&self) -> Known<'a, usize> {
        let mut ids: Vec<&str> =
            self.members.iter().filter(|member| !member.is_learner).map(|member| member.id.as_str()).collect();
        ids.sort_unstable();
        ids.dedup();
        self.members.first().filter(|_| self.members.is_whole).map(|first| first.proving(ids.len())).into()
    }
}
