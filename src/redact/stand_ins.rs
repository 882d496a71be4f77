//! One value always gets the same stand-in. They are numbered, not hashed, since a hash of an address can be reversed.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Kind;
use crate::text::STAND_IN_PREFIX;

#[derive(Default)]
pub struct StandIns {
    numbers: BTreeMap<Kind, HashMap<String, u32>>,
    keeps_shape: bool,
}

impl StandIns {
    pub fn keeping_shape() -> Self {
        Self { keeps_shape: true, ..Self::default() }
    }

    pub fn of(&mut self, kind: Kind, value: &str) -> String {
        let address = value.parse::<IpAddr>().ok().filter(|_| kind == Kind::Address);
        let canonical = match kind {
            Kind::Mac => value.replace([':', '-'], "").to_lowercase(),
            _ => address.map_or_else(|| value.to_owned(), |address| address.to_string()),
        };
        let numbers = self.numbers.entry(kind).or_default();
        let next = numbers.len() as u32 + 1;
        let number = *numbers.entry(canonical).or_insert(next);
        let [_, high, middle, low] = number.to_be_bytes();
        match (kind, address) {
            // The ranges set aside for benchmarks, which no real network routes.
            (_, Some(IpAddr::V4(_))) if self.keeps_shape => Ipv4Addr::new(198, 18 + high % 2, middle, low).to_string(),
            (_, Some(IpAddr::V6(_))) if self.keeps_shape => {
                Ipv6Addr::from_bits(0x2001_0002 << 96 | u128::from(number)).to_string()
            }
            (Kind::Mac, _) if self.keeps_shape && value.len() == 12 => format!("020000{high:02x}{middle:02x}{low:02x}"),
            (Kind::Mac, _) if self.keeps_shape => format!("02:00:00:{high:02x}:{middle:02x}:{low:02x}"),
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

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Key => "key",
        Kind::Secret => "secret",
        Kind::Email => "email",
        Kind::Serial => "serial",
        Kind::Mac => "mac",
        Kind::Address => "ip",
        Kind::Host => "host",
        Kind::Cluster => "cluster",
        Kind::Part => "part",
    }
}
