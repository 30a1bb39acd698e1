//! An entry's passages as bytes, so that a whole entry is read in one piece.
//!
//! Each passage is its role (1 byte), its number of terms and of dimensions (4 bytes each), each
//! term and its count (4 and 2 bytes), then one byte a dimension. Numbers are little-endian.

use crate::entry::Passage;
use crate::vector::Vector;
use crate::{Error, Result};

const TERM_BYTES: usize = 6;

pub(super) fn pack(passages: &[Passage]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Passage { role, terms, vector } in passages {
        let values = vector.as_ref().map(Vector::values).unwrap_or_default();
        bytes.push(*role);
        bytes.extend((terms.iter().len() as u32).to_le_bytes());
        bytes.extend((values.len() as u32).to_le_bytes());
        for (term, count) in terms.iter() {
            bytes.extend(term.to_le_bytes());
            bytes.extend(count.to_le_bytes());
        }
        bytes.extend(values.iter().map(|value| value.cast_unsigned()));
    }
    bytes
}

pub(super) fn unpack(mut bytes: &[u8]) -> Result<Vec<Passage>> {
    let mut passages = Vec::new();
    while !bytes.is_empty() {
        let passage = take_passage(&mut bytes);
        passages.push(passage.ok_or_else(|| Error::Corrupt("a passage is cut short".to_owned()))?);
    }
    passages.shrink_to_fit();
    Ok(passages)
}

fn take_passage(bytes: &mut &[u8]) -> Option<Passage> {
    let role = *bytes.split_off_first()?;
    let (term_count, dimensions) = (take_size(bytes)?, take_size(bytes)?);
    let (terms, _) = bytes.split_off(..term_count * TERM_BYTES)?.as_chunks::<TERM_BYTES>();
    let values = bytes.split_off(..dimensions)?;
    Some(Passage {
        role,
        terms: terms
            .iter()
            .map(|&[a, b, c, d, e, f]| {
                (u32::from_le_bytes([a, b, c, d]), u16::from_le_bytes([e, f]))
            })
            .collect(),
        vector: (dimensions > 0)
            .then(|| Vector::new(values.iter().map(|value| value.cast_signed()).collect())),
    })
}

fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::{Passage, Vector, pack, unpack};
    use crate::terms::Terms;

    #[test]
    fn passages_come_back_whole_or_not_at_all() {
        let vector = Some(Vector::quantize(&[0.5, -1.0]));
        let passages = vec![
            Passage { role: 2, terms: Terms::of("disk disk full"), vector },
            Passage { role: 0, terms: Terms::of("inode"), vector: None },
        ];
        let bytes = pack(&passages);
        assert_eq!(unpack(&bytes).unwrap(), passages);
        assert!(unpack(&bytes[..bytes.len() - 1]).is_err());
    }
}
