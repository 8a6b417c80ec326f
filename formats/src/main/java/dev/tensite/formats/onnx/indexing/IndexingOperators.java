package dev.tensite.formats.onnx.indexing;

import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.program.Fold;

/** The table's lines for gathering, scattering, ordering and searching. */
public final class IndexingOperators {
    private IndexingOperators() {}

    public static void addTo(OperatorTable table) {
        table.add("GatherElements", 11, Addressing::gatherElements);
        table.add("GatherND", 11, Addressing::gatherSlices);
        table.add("Scatter", 9, Addressing::scatterElements).until(10);
        table.add("ScatterElements", 11, Addressing::scatterElements);
        table.add("ScatterND", 11, Addressing::scatterSlices);
        table.add("TensorScatter", 24, Addressing::writeCache);
        table.add("ReverseSequence", 10, Addressing::reverseSequence);

        table.add("OneHot", 9, Patterns::oneHot);
        table.add("Trilu", 14, Patterns::triangle);
        table.add("EyeLike", 9, Patterns::eye).typeAttributes("dtype");

        table.addSeveral("TopK", 1, Ordering::topK);
        table.add("CumSum", 11, call -> Ordering.running(call, Fold.SUM)).widened();
        table.add("CumProd", 26, call -> Ordering.running(call, Fold.PRODUCT)).widened();

        table.add("NonZero", 9, Filtering::nonZero);
        table.add("Compress", 9, Filtering::compress);
        table.addSeveral("Unique", 11, Distinct::apply);
        table.add("NonMaxSuppression", 10, Suppression::apply);
        table.add("TfIdfVectorizer", 9, Ngrams::apply).note("Integer tokens only, and at most 16,777,216 columns.");
    }
}
