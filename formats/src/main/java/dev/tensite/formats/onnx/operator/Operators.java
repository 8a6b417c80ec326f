package dev.tensite.formats.onnx.operator;

import dev.tensite.formats.onnx.algebra.AlgebraOperators;
import dev.tensite.formats.onnx.control.ControlFlow;
import dev.tensite.formats.onnx.control.Sequences;
import dev.tensite.formats.onnx.graph.OperatorTable;
import dev.tensite.formats.onnx.indexing.IndexingOperators;
import dev.tensite.formats.onnx.layer.LayerOperators;
import dev.tensite.formats.onnx.quantised.QuantisedForms;
import dev.tensite.formats.onnx.quantised.QuantisedOperators;
import dev.tensite.formats.onnx.spatial.SpatialOperators;

/** Gathers the families into one table. */
public final class Operators {
    private Operators() {}

    public static OperatorTable table() {
        OperatorTable table = new OperatorTable();
        Activations.addTo(table);
        AlgebraOperators.addTo(table);
        Arithmetic.addTo(table);
        ControlFlow.addTo(table);
        Conversions.addTo(table);
        Generators.addTo(table);
        IndexingOperators.addTo(table);
        LayerOperators.addTo(table);
        Logic.addTo(table);
        Padding.addTo(table);
        Products.addTo(table);
        QuantisedOperators.addTo(table);
        Reductions.addTo(table);
        Reshaping.addTo(table);
        Sequences.addTo(table);
        Slicing.addTo(table);
        SpatialOperators.addTo(table);
        Transcendentals.addTo(table);
        // These come last, since they are written in terms of the others.
        ActivatedProducts.addTo(table);
        QuantisedForms.addTo(table);
        return table;
    }
}
