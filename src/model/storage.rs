//! Disks, volumes and mounts.

use super::documents::Documents;
use super::known::{Known, List};
use crate::time::Millis;

pub struct Storage<'a> {
    pub disks: List<'a, Disk>,
    /// Its name, such as `nvme0n1`.
    pub system_disk: Known<'a, String>,
    pub volumes: List<'a, Volume>,
    pub mounts: List<'a, Mount>,
    /// How long each device has been busy since the boot.
    pub activity: List<'a, (String, Millis)>,
}

pub struct Disk {
    pub name: String,
    pub size: Option<String>,
    pub model: Option<String>,
    pub transport: Option<String>,
    pub is_rotational: bool,
}

pub struct Volume {
    pub id: String,
    pub phase: String,
    pub has_error: bool,
}

pub struct Mount {
    pub path: String,
    /// In GB.
    pub size: f64,
    pub percent_used: f64,
}

/// `/dev/nvme0n1p6` is on `nvme0n1`, and `/dev/sda6` on `sda`. An encrypted volume's device does not tell.
fn disk_of(partition: &str) -> Option<String> {
    let disk = partition
        .strip_prefix("/dev/")
        .filter(|name| !name.contains('/') && !name.starts_with("dm-"))?
        .trim_end_matches(|c: char| c.is_ascii_digit());
    Some(disk.strip_suffix('p').filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit())).unwrap_or(disk).into())
}

impl<'a> Storage<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        let marked = || {
            documents
                .each("disks.block")
                .find(|disk| disk.is("/spec/is_system_disk", "true"))
                .map(|disk| disk.cite("", disk.id()))
        };
        let mounted = |resource: &str, path: &str, device: &str| {
            let mut system =
                documents.each(resource).filter(|mount| mount.is(path, "/system/state") || mount.is(path, "/var"));
            system.find_map(|mount| Some(mount.cite(device, disk_of(&mount.text(device)?)?)))
        };
        let named = documents
            .value::<String>("systemdisks.block", "/spec/devPath")
            .map(|path| Some(path.trim_start_matches("/dev/").into()));
        Self {
            disks: documents.list("disks.block", |disk| {
                let text = |field: &str| disk.text(&format!("/spec/{field}"));
                let is_attached = disk.is("/spec/cdrom", "true")
                    || ["rbd", "nbd", "dm-", "zram"].iter().any(|start| disk.id().starts_with(start));
                let read = Disk {
                    name: disk.id(),
                    size: text("pretty_size"),
                    model: text("model"),
                    transport: text("transport"),
                    is_rotational: disk.is("/spec/rotational", "true"),
                };
                (!is_attached).then(|| disk.cite("/metadata/id", read))
            }),
            system_disk: named
                .or(|| documents.value("systemdisks.block", "/spec/diskID"))
                .or(|| marked().into())
                .or(|| mounted("mountstatuses.runtime", "/spec/target", "/spec/source").into())
                .or(|| mounted("mounts", "/path", "/filesystem").into()),
            volumes: documents.list("volumestatuses.block", |volume| {
                let read = Volume {
                    id: volume.id(),
                    phase: volume.text("/spec/phase")?,
                    has_error: volume.text("/spec/errorMessage").is_some(),
                };
                Some(volume.cite(if read.has_error { "/spec/errorMessage" } else { "/spec/phase" }, read))
            }),
            mounts: documents.list("mounts", |mount| {
                Some(mount.cite(
                    "",
                    Mount {
                        path: mount.text("/path")?,
                        size: mount.parse("/size")?,
                        percent_used: mount.parse("/percent")?,
                    },
                ))
            }),
            activity: documents
                .list("io", |device| Some(device.cite("", (device.text("/name")?, device.parse("/busy_ms")?)))),
        }
    }

    /// The share of the uptime, in per cent, in which the system disk had requests to serve.
    pub fn busy_percent(&self, uptime: Option<Millis>) -> Known<'a, i64> {
        let device = self.system_disk.get().and_then(|disk| self.activity.find(|(name, _)| name == disk));
        device
            .zip(uptime)
            .and_then(|(device, uptime)| {
                Some(device.proving(device.1.saturating_mul(100).checked_div(uptime)?.min(100)))
            })
            .into()
    }
}
