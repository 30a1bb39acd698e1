//! Stable names for content.

use sha2::{Digest, Sha256};

/// 32 hex digits that name `parts`. They are stored, so they must never change between releases.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.as_bytes());
        hasher.update([0]);
    }
    hex::encode(&hasher.finalize()[..16])
}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn the_boundary_between_parts_counts() {
        assert_ne!(digest(&["ab", "c"]), digest(&["a", "bc"]));
    }

    #[test]
    fn stored_names_stay_valid() {
        assert_eq!(digest(&[""]), "6e340b9cffb37a989ca544e6bb780a2c");
    }
}
