//! An entry's passages as bytes, so that a whole entry is read in one piece.
//!
//! Each passage is its role (1 byte), its number of terms and of dimensions (4 bytes each), each
//! term and its count (4 and 2 bytes), then one byte a dimension. Numbers are little-endian.
//! Where the top bit of the dimensions is set, the vector's scale follows (4 bytes).

use crate::entry::Passage;
use crate::terms::Term;
use crate::vector::{Scale, Vector};
use crate::{Error, Result};

pub(super) type PackedTerm = [u8; 6];

const HAS_SCALE: usize = 1 << 31;

pub(super) fn pack(passages: &[Passage]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Passage { role, terms, vector } in passages {
        let values = vector.as_ref().map(Vector::values).unwrap_or_default();
        let scale = vector.as_ref().and_then(Vector::scale);
        bytes.push(*role);
        bytes.extend((terms.iter().len() as u32).to_le_bytes());
        bytes.extend(((values.len() | scale.map_or(0, |_| HAS_SCALE)) as u32).to_le_bytes());
        bytes.extend(terms.iter().flat_map(pack_term));
        bytes.extend(values.iter().map(|value| value.cast_unsigned()));
        bytes.extend(scale.iter().flat_map(|scale| scale.0).flat_map(i16::to_le_bytes));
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

pub(super) fn pack_term((term, count): (Term, u16)) -> PackedTerm {
    let ([a, b, c, d], [e, f]) = (term.to_le_bytes(), count.to_le_bytes());
    [a, b, c, d, e, f]
}

pub(super) fn unpack_term(&[a, b, c, d, e, f]: &PackedTerm) -> (Term, u16) {
    (u32::from_le_bytes([a, b, c, d]), u16::from_le_bytes([e, f]))
}

fn take_passage(bytes: &mut &[u8]) -> Option<Passage> {
    let role = *bytes.split_off_first()?;
    let (term_count, dimensions) = (take_size(bytes)?, take_size(bytes)?);
    let (terms, _) = bytes.split_off(..term_count * size_of::<PackedTerm>())?.as_chunks();
    let values = bytes.split_off(..dimensions & !HAS_SCALE)?;
    let scale = if dimensions & HAS_SCALE == 0 { None } else { Some(take_scale(bytes)?) };
    Some(Passage {
        role,
        terms: terms.iter().map(unpack_term).collect(),
        vector: (dimensions > 0).then(|| {
            Vector::new(values.iter().map(|value| value.cast_signed()).collect()).on(scale)
        }),
    })
}

fn take_scale(bytes: &mut &[u8]) -> Option<Scale> {
    let mut landmark = || Some(i16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?));
    Some(Scale([landmark()?, landmark()?]))
}

fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::{Passage, Scale, Vector, pack, unpack};
    use crate::terms::Terms;

    #[test]
    fn passages_come_back_whole_or_not_at_all() {
        let vector = Some(Vector::quantize(&[0.5, -1.0]));
        let scaled = vector.clone().map(|vector| vector.on(Scale::through([0.7, 0.8])));
        let passages = vec![
            Passage { role: 1, terms: Terms::of("quota"), vector: scaled },
            Passage { role: 2, terms: Terms::of("disk disk full"), vector },
            Passage { role: 0, terms: Terms::of("inode"), vector: None },
        ];
        let bytes = pack(&passages);
        assert_eq!(unpack(&bytes).unwrap(), passages);
        assert!(unpack(&bytes[..bytes.len() - 1]).is_err());
    }
}
