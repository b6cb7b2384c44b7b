//! BERT's forward pass, from word pieces to the mean of their last states.

use std::path::Path;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, Zip, aview1, s};
use serde::Deserialize;

use super::Error;
use super::vectors::{make_unit, rows};
use super::weights::{Tensor, Weights};

/// The pieces of a text that the model reads; it was trained on no more.
const MOST_PIECES: usize = 128;

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    pub vocab_size: usize,
}

impl Config {
    pub fn parse(path: &Path, json: &[u8]) -> Result<Self, Error> {
        let config: Self = serde_json::from_slice(json).map_err(|e| Error::unusable(path, e))?;
        let Self { model_type, hidden_act, hidden_size, intermediate_size, .. } = &config;
        if model_type != "bert" || hidden_act != "gelu" {
            return Err(Error::unusable(path, format!("it is {model_type} with {hidden_act}")));
        }
        let is_sound = ![*hidden_size, *intermediate_size, config.type_vocab_size].contains(&0)
            && hidden_size.is_multiple_of(config.num_attention_heads)
            && config.max_position_embeddings >= MOST_PIECES;
        is_sound.then_some(config).ok_or_else(|| Error::unusable(path, "its sizes do not fit"))
    }
}

pub(super) struct Encoder {
    config: Config,
    weights: Weights,
    pieces: Tensor,
    positions: Tensor,
    types: Tensor,
    input_norm: Affine,
    layers: Vec<Layer>,
}

struct Affine {
    weight: Tensor,
    bias: Tensor,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    attention: Affine,
    attention_norm: Affine,
    expansion: Affine,
    output: Affine,
    output_norm: Affine,
}

impl Encoder {
    pub fn new(config: Config, weights: Weights) -> Result<Self, Error> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let affine = |name: &str, shape: &[usize]| {
            let weight = weights.tensor(&format!("{name}.weight"), shape)?;
            Ok(Affine { weight, bias: weights.tensor(&format!("{name}.bias"), &shape[..1])? })
        };
        let layer = |number: usize| {
            let part = |name, shape| affine(&format!("encoder.layer.{number}.{name}"), shape);
            let (row, square, up, down) = ([width], [width, width], [inner, width], [width, inner]);
            Ok(Layer {
                query: part("attention.self.query", &square[..])?,
                key: part("attention.self.key", &square)?,
                value: part("attention.self.value", &square)?,
                attention: part("attention.output.dense", &square)?,
                attention_norm: part("attention.output.LayerNorm", &row)?,
                expansion: part("intermediate.dense", &up)?,
                output: part("output.dense", &down)?,
                output_norm: part("output.LayerNorm", &row)?,
            })
        };
        let table = |name: &str, rows| {
            weights.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        Ok(Self {
            pieces: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            types: table("token_type", config.type_vocab_size)?,
            input_norm: affine("embeddings.LayerNorm", &[width])?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
            config,
            weights,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// A piece's vector before any layer has seen it.
    pub fn piece(&self, id: u32) -> &[f32] {
        self.row(&self.pieces, id as usize)
    }

    /// A unit vector for each sequence of pieces; a long one loses all but the last of its excess.
    /// The sequences are stacked without padding, so that each weight is fetched once for all.
    pub fn encode(&self, sequences: &[Vec<u32>]) -> Vec<Vec<f32>> {
        let width = self.width();
        let (mut inputs, mut spans) = (Vec::new(), Vec::new());
        for sequence in sequences {
            let start = inputs.len() / width;
            let kept = &sequence[..sequence.len().min(MOST_PIECES).saturating_sub(1)];
            for (position, &id) in kept.iter().chain(sequence.last()).enumerate() {
                let (position, kind) =
                    (self.row(&self.positions, position), self.row(&self.types, 0));
                let parts = self.piece(id).iter().zip(position).zip(kind);
                inputs.extend(parts.map(|((piece, position), kind)| piece + position + kind));
            }
            spans.push(s![start..inputs.len() / width, ..]);
        }
        let mut states = rows(&inputs, width).to_owned();
        self.normalise(&mut states, &self.input_norm);

        for layer in &self.layers {
            let parts =
                [&layer.query, &layer.key, &layer.value].map(|part| self.project(&states, part));
            let mut attended = Array2::zeros(states.raw_dim());
            for span in &spans {
                self.attend(
                    parts.each_ref().map(|part| part.slice(span)),
                    attended.slice_mut(span),
                );
            }
            states += &self.project(&attended, &layer.attention);
            self.normalise(&mut states, &layer.attention_norm);
            let expanded = self.project(&states, &layer.expansion).mapv_into(gelu);
            states += &self.project(&expanded, &layer.output);
            self.normalise(&mut states, &layer.output_norm);
        }

        let pool = |span| {
            let mut sum = states.slice(span).sum_axis(Axis(0)).to_vec();
            make_unit(&mut sum);
            sum
        };
        spans.into_iter().map(pool).collect()
    }

    fn row(&self, table: &Tensor, row: usize) -> &[f32] {
        &self.weights.floats(table)[row * self.width()..][..self.width()]
    }

    fn project(&self, inputs: &Array2<f32>, affine: &Affine) -> Array2<f32> {
        let [weight, bias] = [&affine.weight, &affine.bias].map(|part| self.weights.floats(part));
        inputs.dot(&rows(weight, inputs.ncols()).t()) + aview1(bias)
    }

    fn normalise(&self, states: &mut Array2<f32>, affine: &Affine) {
        let [weight, bias] = [&affine.weight, &affine.bias].map(|part| self.weights.floats(part));
        let width = self.width() as f32;
        for mut state in states.rows_mut() {
            state -= state.sum() / width;
            let scale = (state.dot(&state) / width + self.config.layer_norm_eps).powf(-0.5);
            Zip::from(state)
                .and(weight)
                .and(bias)
                .for_each(|value, weight, bias| *value = *value * scale * weight + bias);
        }
    }

    /// Self-attention over one sequence, from its queries, keys and values.
    fn attend(&self, parts: [ArrayView2<f32>; 3], mut output: ArrayViewMut2<f32>) {
        let head_width = self.width() / self.config.num_attention_heads;
        let scale = (head_width as f32).powf(-0.5);
        for first in (0..self.width()).step_by(head_width) {
            let head = s![.., first..first + head_width];
            let [queries, keys, values] = parts.map(|part| part.slice_move(head));
            let mut shares = queries.dot(&keys.t());
            for mut row in shares.rows_mut() {
                let most = row.fold(f32::MIN, |most, &share| most.max(share));
                row.mapv_inplace(|share| ((share - most) * scale).exp());
                row /= row.sum();
            }
            general_mat_mul(1.0, &shares, &values, 0.0, &mut output.slice_mut(head));
        }
    }
}

/// The error function is Abramowitz and Stegun's 7.1.28, which needs no exponential.
#[inline]
fn gelu(value: f32) -> f32 {
    const TERMS: [f32; 7] = [
        0.000_043_063_8,
        0.000_276_567_2,
        0.000_152_014_3,
        0.009_270_527,
        0.042_282_01,
        0.070_523_08,
        1.0,
    ];
    let x = value.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let [a, b, c, d, e, f, g] = TERMS;
    let base = (((((a * x + b) * x + c) * x + d) * x + e) * x + f) * x + g;
    let square = |x: f32| x * x;
    let erf = 1.0 - square(square(square(square(base)))).recip();
    0.5 * (value + value.abs() * erf)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_is_the_input_times_the_normal_distribution() {
        for (input, output) in [(0.0, 0.0), (1.0, 0.841_345), (-2.0, -0.045_5), (90.0, 90.0)] {
            assert!((gelu(input) - output).abs() < 1e-5, "{input}");
        }
    }
}
