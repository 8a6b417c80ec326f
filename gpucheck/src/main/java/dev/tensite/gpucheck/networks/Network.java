package dev.tensite.gpucheck.networks;

import dev.tensite.Tensor;
import java.util.SequencedMap;

/**
 * A model with one output.
 *
 * @param weights by the names under which the PyTorch peer looks for them
 */
@SuppressWarnings("ArrayRecordComponent") // The runtime loads models from arrays, and these are never compared.
public record Network(byte[] onnx, SequencedMap<String, Tensor> weights) {}
