//! Takes the model's weights out of its ONNX file, by their names in PyTorch.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use rten_onnx::onnx::{ModelProto, TensorProto};

use crate::adapter::Adapters;
use crate::linear::Linear;
use crate::{Error, Result, State, WIDTH};

pub(crate) struct Weights {
    tensors: HashMap<String, TensorProto>,
    /// The exporter renames matrices, so each is found through the step that multiplies by it.
    operands: HashMap<String, String>,
    adapters: Adapters,
}

impl Weights {
    pub fn read(path: &Path) -> Result<Self> {
        let model = ModelProto::parse_file(File::open(path)?)?;
        let graph = model.graph.ok_or_else(|| missing("graph"))?;
        let tensors = graph.initializer.into_iter().filter_map(|it| Some((it.name.clone()?, it)));
        let steps = graph.node.into_iter();
        let operands = steps.filter_map(|step| Some((step.name?, step.input.into_iter().nth(1)?)));
        Ok(Self {
            tensors: tensors.collect(),
            operands: operands.collect(),
            adapters: Adapters::built_in()?,
        })
    }

    pub fn floats(&mut self, name: &str) -> Result<Vec<f32>> {
        let tensor = self.take(name)?;
        let Some(bytes) = tensor.raw_data else { return Ok(tensor.float_data) };
        Ok(bytes.take().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub fn linear(&mut self, name: &str) -> Result<Linear> {
        let step = format!("/{}/MatMul_quant", name.replace('.', "/").replace("layer/", "layer."));
        let matrix = self.operands.remove(&step).ok_or_else(|| missing(&step))?;
        Ok(Linear::new(
            bytemuck::cast_slice(&self.bytes(&matrix)?),
            self.floats(&matrix.replace("_quantized", "_scale"))?,
            self.floats(&format!("{name}.bias"))?,
            self.adapters.corrections(name)?,
        ))
    }

    pub fn table(&mut self, name: &str) -> Result<Table> {
        let part = |part| format!("{name}.weight_{part}");
        let scale = self.floats(&part("scale"))?.pop();
        let zero = self.take(&part("zero_point"))?.int32_data.pop();
        let (scale, zero) = scale.zip(zero).ok_or_else(|| missing(name))?;
        Ok(Table { rows: self.bytes(&part("quantized"))?, scale, zero: zero as f32 })
    }

    fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        Ok(self.take(name)?.raw_data.ok_or_else(|| missing(name))?.take())
    }

    fn take(&mut self, name: &str) -> Result<TensorProto> {
        self.tensors.remove(name).ok_or_else(|| missing(name))
    }
}

fn missing(name: &str) -> Error {
    Error::Missing(name.to_owned())
}

/// A state for each word or position, in one byte a number.
pub(crate) struct Table {
    rows: Vec<u8>,
    scale: f32,
    zero: f32,
}

impl Table {
    pub fn add_row(&self, number: usize, state: &mut State) -> Result<()> {
        let row = self.rows.chunks_exact(WIDTH).nth(number);
        let row = row.ok_or_else(|| missing(&format!("token or position {number}")))?;
        for (total, byte) in state.iter_mut().zip(row) {
            *total += (f32::from(*byte) - self.zero) * self.scale;
        }
        Ok(())
    }
}
