//! Low-rank corrections (LoRA) that fit the model to one topic. `tuning/train.py` makes them.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;
use safetensors::SafeTensors;

use crate::Result;

/// What a text is about. Vectors can be compared only within one topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Anything at all, read by the model as it was published.
    General,
    /// A failure, as somebody reports it or as a postmortem tells it.
    Incident,
    /// A remedy, in prose or as a command.
    Action,
}

const FILES: [(Topic, &[u8]); 2] = [
    (Topic::Incident, include_bytes!("../adapters/incidents.safetensors")),
    (Topic::Action, include_bytes!("../adapters/actions.safetensors")),
];

pub(crate) struct Adapters(Vec<(Topic, SafeTensors<'static>)>);

impl Adapters {
    pub fn built_in() -> Result<Self> {
        let read = |(topic, bytes)| Ok((topic, SafeTensors::deserialize(bytes)?));
        FILES.into_iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Those of the dense layer of this name.
    pub fn corrections(&self, layer: &str) -> Result<Vec<Correction>> {
        let correction = |(topic, tensors): &(Topic, _)| {
            let part = |part| matrix(tensors, &format!("base_model.model.{layer}.{part}.weight"));
            Ok(Correction { topic: *topic, narrow: part("lora_A")?, widen: part("lora_B")? })
        };
        self.0.iter().map(correction).collect()
    }
}

/// The file has a row for each output, in `bfloat16`: the upper half of an `f32`.
fn matrix(tensors: &SafeTensors<'_>, name: &str) -> Result<PackedBMatrix<f32>> {
    let tensor = tensors.tensor(name)?;
    let halves = tensor.data().as_chunks().0.iter();
    let values: Vec<_> = halves.map(|&[low, high]| f32::from_le_bytes([0, 0, low, high])).collect();
    let outputs = tensor.shape()[0];
    let matrix = Matrix::from_data([outputs, values.len() / outputs], values.as_slice());
    Ok(GemmExecutor::new().prepack_b(matrix.transposed()))
}

/// What one topic adds to the result of one dense layer.
pub(crate) struct Correction {
    pub topic: Topic,
    narrow: PackedBMatrix<f32>,
    widen: PackedBMatrix<f32>,
}

impl Correction {
    /// `outputs` and `inputs` have a row for each token.
    pub fn add_to(&self, outputs: &mut [f32], inputs: &[f32]) -> Result<()> {
        let mut narrowed = vec![0.0; inputs.len() / self.narrow.rows() * self.narrow.cols()];
        add_product(&mut narrowed, inputs, &self.narrow)?;
        add_product(outputs, &narrowed, &self.widen)
    }
}

fn add_product(total: &mut [f32], tokens: &[f32], weights: &PackedBMatrix<f32>) -> Result<()> {
    let tokens = Matrix::from_data([tokens.len() / weights.rows(), weights.rows()], tokens);
    let (a, b) = (GemmInputA::Unpacked(tokens), GemmInputB::Packed(weights));
    Ok(GemmExecutor::new().gemm(
        total,
        a,
        b,
        GemmOptions { beta: 1.0, ..GemmOptions::default() },
    )?)
}
