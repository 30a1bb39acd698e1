//! An embedding in one byte a dimension: a quarter of the memory, and a much faster scan.

use simsimd::SpatialSimilarity;

#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    values: Box<[i8]>,
    /// Turns `values` into a vector of length one.
    scale: f32,
}

impl Vector {
    /// Only the direction of `values` is kept.
    pub fn quantize(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        Self::new(values.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    pub fn new(values: Box<[i8]>) -> Self {
        let length = dot(&values, &values).sqrt();
        Self { values, scale: if length > 0.0 { length.recip() } else { 0.0 } }
    }

    /// The direction that `vectors` have in common.
    pub fn mean<'a>(vectors: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Vec::new();
        for Self { values, scale } in vectors {
            sum.resize(values.len(), 0.0);
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += f32::from(*value) * scale);
        }
        Self::quantize(&sum)
    }

    pub fn values(&self) -> &[i8] {
        &self.values
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) * self.scale * other.scale
    }
}

/// `simsimd` picks the processor's widest instructions at run time.
fn dot(a: &[i8], b: &[i8]) -> f32 {
    i8::dot(a, b).unwrap_or_default() as f32
}

#[cfg(test)]
mod tests {
    use super::Vector;

    #[test]
    fn quantizing_keeps_the_angle() {
        let (a, b) = (Vector::quantize(&[3.0, 4.0]), Vector::quantize(&[0.04, -0.02]));
        assert!((a.cosine(&b) - 0.179).abs() < 0.01);
    }

    #[test]
    fn the_mean_lies_midway_whatever_the_lengths() {
        let mean = Vector::mean(&[Vector::new([100, 0].into()), Vector::new([0, 3].into())]);
        assert_eq!(mean.values(), [127, 127]);
    }

    #[test]
    fn nothing_is_close_to_the_zero_vector() {
        assert_eq!(Vector::quantize(&[0.0, 0.0]).cosine(&Vector::quantize(&[1.0, 0.0])), 0.0);
    }
}
