package dev.tensite.formats.onnx.layer;

import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.OperatorTable;

/** The table's lines for normalisation, recurrence, attention and losses. */
public final class LayerOperators {
    private LayerOperators() {}

    public static void addTo(OperatorTable table) {
        addNormalisations(table);
        table.addSeveral("RNN", 1, Recurrence.of(Cell.Kind.RNN)).widened();
        table.addSeveral("GRU", 1, Recurrence.of(Cell.Kind.GRU)).widened();
        table.addSeveral("LSTM", 1, Recurrence.of(Cell.Kind.LSTM)).widened();

        table.addSeveral("Attention", 23, DotProductAttention::apply)
                .note("As of ONNX 1.22, softcap applies before the mask. A query that may see no key gives zeros.");
        table.addSeveral("LinearAttention", 27, LinearAttention::apply);
        table.add("RotaryEmbedding", 23, Rotary::apply).widened();

        table.add("NegativeLogLikelihoodLoss", 12, Losses::negativeLogLikelihood)
                .widened();
        table.addSeveral("SoftmaxCrossEntropyLoss", 12, Losses::crossEntropy).widened();
        addFused(table);
    }

    private static void addFused(OperatorTable table) {
        Domain domain = Domain.MICROSOFT;
        table.addSeveral(domain, "Attention", 1, FusedAttention::projecting)
                .widened()
                .note("No do_rotary, shared cache buffer, mask of rank 4 or mask of packed offsets.");
        table.addSeveral(domain, "QAttention", 1, FusedAttention::quantised)
                .widened()
                .note("With the limits of Attention.");
        table.addSeveral(domain, "MultiHeadAttention", 1, FusedAttention::multiHead)
                .widened()
                .note("No shared cache buffer, mask of packed offsets or output qk.");
        table.addSeveral(domain, "SkipLayerNormalization", 1, call -> FusedLayers.skipNorm(call, true));
        table.addSeveral(domain, "SkipSimplifiedLayerNormalization", 1, call -> FusedLayers.skipNorm(call, false));
        table.addSeveral(domain, "EmbedLayerNormalization", 1, FusedLayers::embedNorm);
        table.add(domain, "Gelu", 1, call -> FusedLayers.gelu(call, false)).widened();
        table.add(domain, "BiasGelu", 1, call -> FusedLayers.gelu(call, false)).widened();
        table.add(domain, "FastGelu", 1, call -> FusedLayers.gelu(call, true)).widened();
    }

    private static void addNormalisations(OperatorTable table) {
        table.addSeveral("BatchNormalization", 6, Normalisations::batch)
                .note("The outputs of training need opset 14 or later.");
        table.add("InstanceNormalization", 1, Normalisations::instance).widened();
        table.add("GroupNormalization", 18, Normalisations::group).widened();
        // Optimised exports have used the next two in the default domain at any opset.
        table.addSeveral("LayerNormalization", 1, Normalisations::layer).typeAttributes("stash_type");
        table.addSeveral("SimplifiedLayerNormalization", 1, Normalisations::rootMeanSquare)
                .typeAttributes("stash_type")
                .note("Not part of ONNX: the earlier name of RMSNormalization in optimised exports.");
        table.addSeveral("RMSNormalization", 23, Normalisations::rootMeanSquare);
        table.add("MeanVarianceNormalization", 9, Normalisations::meanVariance).widened();
        table.add("LpNormalization", 1, Normalisations::lp).widened();
        table.add("LRN", 1, Normalisations::localResponse).widened();
    }
}
