//! One value always gets the same stand-in. They are numbered, not hashed, since a hash of an address can be reversed.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::ops::Range;

use super::subnets::Subnets;
use crate::secret::{Found, Kind};
use crate::text::STAND_IN_PREFIX;

#[derive(Default)]
pub struct StandIns {
    numbers: BTreeMap<Kind, HashMap<String, u32>>,
    /// Only where stand-ins keep the shape of what they replace.
    subnets: Option<Subnets>,
}

impl StandIns {
    pub fn keeping_shape() -> Self {
        Self { subnets: Some(Subnets::default()), ..Self::default() }
    }

    pub fn learn_subnets(&mut self, text: &str, found: &Found) {
        let Some(subnets) = &mut self.subnets else { return };
        for (range, _) in found.iter().filter(|(_, kind)| *kind == Kind::Address) {
            let written = text[range.clone()].parse().ok().zip(prefix_length(&text[range.end..]));
            written
                .and_then(|(address, length)| ipnet::IpNet::new(address, length).ok())
                .into_iter()
                .for_each(|subnet| subnets.learn(subnet));
        }
    }

    /// For the value at a range of the text.
    pub fn at(&mut self, kind: Kind, text: &str, range: Range<usize>) -> String {
        let (value, after) = (&text[range.clone()], &text[range.end..]);
        let numbered = self.of(kind, value);
        match (value.parse::<IpAddr>(), &mut self.subnets) {
            // A reverse lookup writes it backwards, so it is no member of anything.
            (Ok(address), Some(subnets)) if kind == Kind::Address && !after.starts_with(".in-addr") => {
                subnets.stand_in(address, prefix_length(after)).to_string()
            }
            (_, Some(_)) if kind == Kind::Host && value.contains('.') => numbered + ".invalid",
            _ => numbered,
        }
    }

    pub fn of(&mut self, kind: Kind, value: &str) -> String {
        let kind = if kind == Kind::SecretName { Kind::Secret } else { kind };
        let address = value.parse::<IpAddr>().ok().filter(|_| kind == Kind::Address);
        let canonical = match kind {
            Kind::Mac => value.replace([':', '-'], "").to_lowercase(),
            _ => address.map_or_else(|| value.to_owned(), |address| address.to_string()),
        };
        let numbers = self.numbers.entry(kind).or_default();
        let next = numbers.len() as u32 + 1;
        let number = *numbers.entry(canonical).or_insert(next);
        let [_, high, middle, low] = number.to_be_bytes();
        match kind {
            Kind::Mac if self.subnets.is_some() && value.len() == 12 => {
                format!("020000{high:02x}{middle:02x}{low:02x}")
            }
            Kind::Mac if self.subnets.is_some() => format!("02:00:00:{high:02x}:{middle:02x}:{low:02x}"),
            _ => format!("{STAND_IN_PREFIX}{}-{number}", name(kind)),
        }
    }

    /// For something that is not compared with others.
    pub fn fresh(&mut self, kind: Kind) -> String {
        self.of(kind, &self.numbers.get(&kind).map_or(0, HashMap::len).to_string())
    }

    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        self.numbers.iter().map(|(kind, numbers)| (name(*kind), numbers.len())).collect()
    }
}

fn prefix_length(after: &str) -> Option<u8> {
    after.strip_prefix('/')?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Key => "key",
        Kind::Secret | Kind::SecretName => "secret",
        Kind::Email => "email",
        Kind::Serial => "serial",
        Kind::Mac => "mac",
        Kind::Address => "ip",
        Kind::Host => "host",
        Kind::Cluster => "cluster",
        Kind::Part => "part",
    }
}
