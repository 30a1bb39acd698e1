//! An embedding in one byte a dimension: a quarter of the memory, and a much faster scan.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use simsimd::SpatialSimilarity;

/// Where the built-in model has the landmarks that calibration measures.
const BUILT_IN_LANDMARKS: [f32; 2] = [0.122, 0.274];
/// A landmark is kept as a whole number of these.
const LANDMARK_STEP: f32 = 1e-4;

#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    values: Box<[i8]>,
    /// Turns `values` into a vector of length one.
    shrink: f32,
    /// Absent for the built-in model.
    scale: Option<Scale>,
    /// Multiplies a cosine once it is converted. It is 1 except in a mean.
    gain: f32,
}

impl Vector {
    /// Only the direction of `values` is kept.
    pub fn quantize(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let mut bytes = vec![0; values.len()];
        // Every candidate of a search passes here, and rounding is slow without newer instructions.
        dispatch!(Level::new(), _ => for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = (value / largest * 127.0).round() as i8;
        });
        Self::new(bytes.into())
    }

    pub fn new(values: Box<[i8]>) -> Self {
        let length = dot(&values, &values).sqrt();
        let shrink = if length > 0.0 { length.recip() } else { 0.0 };
        Self { values, shrink, scale: None, gain: 1.0 }
    }

    /// The direction that `vectors` have in common.
    ///
    /// A cosine with a mean is the mean of the cosines, over the root of the members' own mean
    /// cosine. Each is converted apart, or a narrow scale would make every mean seem close.
    pub fn mean<'a>(vectors: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut sum, mut count, mut scale) = (Vec::new(), 0.0_f32, None);
        for vector in vectors {
            sum.resize(vector.values.len(), 0.0);
            let values = vector.values.iter().map(|value| f32::from(*value) * vector.shrink);
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            (count, scale) = (count + 1.0, vector.scale);
        }
        let mean = Self::quantize(&sum);
        let Some(scale) = scale else { return mean };
        let likeness = sum.iter().map(|value| (value / count).powi(2)).sum::<f32>();
        Self {
            shrink: mean.shrink * likeness.sqrt(),
            gain: scale.convert(likeness).max(count.recip()).sqrt().recip(),
            ..mean.on(Some(scale))
        }
    }

    pub fn values(&self) -> &[i8] {
        &self.values
    }

    pub fn on(self, scale: Option<Scale>) -> Self {
        Self { scale, ..self }
    }

    pub fn scale(&self) -> Option<Scale> {
        self.scale
    }

    /// On the built-in model's scale, whichever embedder made the two.
    pub fn cosine(&self, other: &Self) -> f32 {
        let cosine = dot(&self.values, &other.values) * self.shrink * other.shrink;
        self.scale
            .or(other.scale)
            .map_or(cosine, |scale| scale.convert(cosine) * self.gain * other.gain)
    }
}

/// An embedder's cosines at two landmarks. Converting keeps their order, so it changes what
/// passes a threshold and never what is nearest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scale(pub(crate) [i16; 2]);

impl Scale {
    /// `None` unless each landmark is above the last, and below a perfect match.
    pub(crate) fn through(landmarks: [f32; 2]) -> Option<Self> {
        let scale = Self(landmarks.map(|cosine| (cosine / LANDMARK_STEP).round() as i16));
        scale
            .points()
            .is_sorted_by(|(low, _), (high, _)| high - low > LANDMARK_STEP)
            .then_some(scale)
    }

    /// Straight lines through the landmarks and a perfect match.
    fn convert(self, cosine: f32) -> f32 {
        let points = self.points();
        let stretch = usize::from(cosine > points[1].0);
        let ((x0, y0), (x1, y1)) = (points[stretch], points[stretch + 1]);
        (y0 + (cosine - x0) * (y1 - y0) / (x1 - x0)).clamp(-1.0, 1.0)
    }

    fn points(self) -> [(f32, f32); 3] {
        let point = |at: usize| (f32::from(self.0[at]) * LANDMARK_STEP, BUILT_IN_LANDMARKS[at]);
        [point(0), point(1), (1.0, 1.0)]
    }
}

/// `simsimd` picks the processor's widest instructions at run time.
fn dot(a: &[i8], b: &[i8]) -> f32 {
    i8::dot(a, b).unwrap_or_default() as f32
}

#[cfg(test)]
mod tests {
    use super::{BUILT_IN_LANDMARKS, Scale, Vector};

    #[test]
    fn a_narrow_scale_is_stretched_onto_the_built_in_one() {
        let landmarks = [0.78, 0.83];
        let scale = Scale::through(landmarks).unwrap();
        for (theirs, ours) in landmarks.into_iter().zip(BUILT_IN_LANDMARKS).chain([(1.0, 1.0)]) {
            assert!((scale.convert(theirs) - ours).abs() < 0.001);
        }
        assert!((0..=100).map(|step| scale.convert(step as f32 / 100.0)).is_sorted());
        assert_eq!(Scale::through([0.78, 0.78]), None);
    }

    #[test]
    fn a_mean_is_as_close_on_a_narrow_scale_as_on_the_built_in_one() {
        let texts = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.28, 0.0, 0.96]];
        let closeness = |[a, b, query]: [Vector; 3]| Vector::mean([&a, &b]).cosine(&query);
        let scale = Scale::through(BUILT_IN_LANDMARKS.map(|cosine| 0.8 + 0.2 * cosine));
        let narrow = texts.map(|[x, y, z]| Vector::quantize(&[x, y, z, 2.0]).on(scale));
        let built_in = texts.map(|values| Vector::quantize(&values));
        assert!((closeness(narrow) - closeness(built_in)).abs() < 0.02);
    }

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
