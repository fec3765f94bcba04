//! The Bloom filter behind `bloom_filter_agg` and `might_contain`.
//!
//! A filter is plain bytes, so that it can travel as a binary value: the number of probes, then the bits.

use super::murmur3::hash_bytes;

pub fn empty(expected_items: u64, bits: u64) -> Vec<u8> {
    let probes = (bits as f64 / expected_items as f64 * std::f64::consts::LN_2).round().max(1.0);
    let mut filter = vec![0; 1 + bits.div_ceil(64) as usize * 8];
    filter[0] = probes as u8;
    filter
}

/// The byte and the bit of each probe.
fn probes(filter: &[u8], item: i64) -> impl Iterator<Item = (usize, u8)> + use<> {
    let bits = (filter.len() - 1) * 8;
    let first = hash_bytes(&item.to_le_bytes(), 0);
    let step = hash_bytes(&item.to_le_bytes(), first);
    (1..=i32::from(filter[0])).map(move |probe| {
        let hash = first.wrapping_add(probe.wrapping_mul(step));
        let bit = (if hash < 0 { !hash } else { hash }) as usize % bits;
        (1 + bit / 8, 1 << (bit % 8))
    })
}

pub fn insert(filter: &mut [u8], item: i64) {
    for (byte, bit) in probes(filter, item) {
        filter[byte] |= bit;
    }
}

pub fn merge(filter: &mut [u8], other: &[u8]) {
    filter.iter_mut().zip(other).for_each(|(byte, other)| *byte |= other);
}

pub fn might_contain(filter: &[u8], item: i64) -> bool {
    probes(filter, item).all(|(byte, bit)| filter[byte] & bit != 0)
}
