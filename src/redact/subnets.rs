//! Stand-ins for addresses that keep subnets apart, and members inside their subnet.
//!
//! Each /16 (for IPv6, /32), or wider subnet that the input names, moves to the next free block of a reserved range.
//! Within a block, two addresses share as many leading bits as before. Which bits those are depends only on the order
//! in which addresses appear, so it cannot be reversed. The last eight bits stay.

use std::collections::{BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

const KEPT_BITS: u8 = 8;

/// The same in every cluster. A block that overlaps one stays in place, so that it still does.
const WELL_KNOWN: [&str; 4] = ["10.96.0.0/12", "10.244.0.0/16", "fe80::/64", "fdae:41e4:649b:9303::/64"];
/// The addresses that are never masked lie in these, so their neighbours must stay beside them.
const ANCHORS: [&str; 4] = ["10.96.0.0/24", "10.244.0.0/24", "fe80::/120", "fdae:41e4:649b:9303::/120"];

pub struct Subnets {
    well_known: Vec<IpNet>,
    anchors: Vec<IpNet>,
    /// Those wider than a block.
    wide: BTreeSet<IpNet>,
    moved: HashMap<IpNet, u128>,
    /// How much of the reserved range is taken, for IPv4 and IPv6.
    taken: [u128; 2],
    /// For each prefix, whether the bit after it is flipped.
    flips: HashMap<IpNet, bool>,
}

struct Family {
    index: usize,
    block: u8,
    widest: u8,
    reserved: u128,
    reserved_size: u128,
}

/// 240.0.0.0/4 less its last /8, and 3fff::/20, which no real network routes.
fn family(address: IpAddr) -> Family {
    match address {
        IpAddr::V4(_) => Family { index: 0, block: 16, widest: 8, reserved: 240 << 24, reserved_size: 15 << 24 },
        IpAddr::V6(_) => Family { index: 1, block: 32, widest: 24, reserved: 0x3fff << 112, reserved_size: 1 << 108 },
    }
}

impl Default for Subnets {
    fn default() -> Self {
        let parsed = |all: [&str; 4]| all.iter().filter_map(|subnet| subnet.parse().ok()).collect::<Vec<IpNet>>();
        let mut subnets = Self {
            well_known: parsed(WELL_KNOWN),
            anchors: parsed(ANCHORS),
            wide: BTreeSet::new(),
            moved: HashMap::new(),
            taken: [0; 2],
            flips: HashMap::new(),
        };
        parsed(WELL_KNOWN).into_iter().for_each(|subnet| subnets.learn(subnet));
        subnets
    }
}

impl Subnets {
    /// Must come before the first stand-in.
    pub fn learn(&mut self, subnet: IpNet) {
        let family = family(subnet.addr());
        if (family.widest..family.block).contains(&subnet.prefix_len()) {
            self.wide.insert(subnet.trunc());
        }
    }

    /// `length` is the prefix length that is written after the address.
    pub fn stand_in(&mut self, address: IpAddr, length: Option<u8>) -> IpAddr {
        let family = family(address);
        // Such as fd00::/8, which says only what kind of address is meant.
        if length.is_some_and(|length| length < family.widest && prefix(address, length).addr() == address) {
            return address;
        }
        let mut wider = (family.widest..family.block).map(|length| prefix(address, length));
        let block = wider.find(|subnet| self.wide.contains(subnet)).unwrap_or(prefix(address, family.block));
        let width = block.max_prefix_len();
        let mut bits = self.place_of(block, &family) | (bits_of(address) ^ bits_of(block.addr()));
        for length in block.prefix_len()..width - KEPT_BITS {
            let (known, bit) = (prefix(address, length), 1 << (width - 1 - length));
            // The first address to come this way gets a bit that does not depend on its own.
            let drawn = (self.flips.len() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63 == 1;
            // A short IPv6 host part, such as `::1`, stays short.
            let is_anchored = self.anchors.iter().any(|anchor| known.contains(anchor))
                || (length >= 64 && bits_of(known.addr()) as u64 == 0);
            if *self.flips.entry(known).or_insert(!is_anchored && drawn != (bits & bit != 0)) {
                bits ^= bit;
            }
        }
        let moved = match address {
            IpAddr::V4(_) => Ipv4Addr::from_bits(bits as u32).into(),
            IpAddr::V6(_) => Ipv6Addr::from_bits(bits).into(),
        };
        let names_subnet = |length: &u8| prefix(address, *length).addr() == address;
        length.filter(names_subnet).map_or(moved, |length| prefix(moved, length).addr())
    }

    fn place_of(&mut self, block: IpNet, family: &Family) -> u128 {
        if self.well_known.iter().any(|known| known.contains(&block) || block.contains(known)) {
            return bits_of(block.addr());
        }
        *self.moved.entry(block).or_insert_with(|| {
            let size = 1 << (block.max_prefix_len() - block.prefix_len());
            let start = self.taken[family.index].next_multiple_of(size) % family.reserved_size;
            self.taken[family.index] = start + size;
            family.reserved + start
        })
    }
}

fn prefix(address: IpAddr, length: u8) -> IpNet {
    IpNet::new(address, length).map_or(address.into(), |subnet| subnet.trunc())
}

fn bits_of(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}
