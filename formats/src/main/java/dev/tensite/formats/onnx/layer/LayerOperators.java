package dev.tensite.formats.onnx.layer;

import dev.tensite.formats.onnx.graph.OperatorTable;

/** The table's lines for normalisation, recurrence, attention and losses. */
public final class LayerOperators {
    private LayerOperators() {}

    public static void addTo(OperatorTable table) {
        addNormalisations(table);
        table.addSeveral("RNN", 1, Recurrence.of(Cell.Kind.RNN)).widened();
        table.addSeveral("GRU", 1, Recurrence.of(Cell.Kind.GRU)).widened();
        table.addSeveral("LSTM", 1, Recurrence.of(Cell.Kind.LSTM)).widened();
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
