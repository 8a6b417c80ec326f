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
import java.util.List;

/** Gathers the families into one table. */
public final class Operators {
    private Operators() {}

    /** The most used come first. */
    public static OperatorTable table() {
        return new OperatorTable(List.of(Operators::addBasics, Operators::addLayers, Operators::addRest));
    }

    private static void addBasics(OperatorTable table) {
        Activations.addTo(table);
        Arithmetic.addTo(table);
        Conversions.addTo(table);
        Generators.addTo(table);
        Products.addTo(table);
        Reductions.addTo(table);
        Reshaping.addTo(table);
        Slicing.addTo(table);
        Transcendentals.addTo(table);
    }

    private static void addLayers(OperatorTable table) {
        LayerOperators.addTo(table);
        Logic.addTo(table);
        Padding.addTo(table);
        SpatialOperators.addTo(table);
    }

    private static void addRest(OperatorTable table) {
        AlgebraOperators.addTo(table);
        ControlFlow.addTo(table);
        IndexingOperators.addTo(table);
        QuantisedOperators.addTo(table);
        Sequences.addTo(table);
        // These come last, since they are written in terms of the others.
        ActivatedProducts.addTo(table);
        QuantisedForms.addTo(table);
    }
}
