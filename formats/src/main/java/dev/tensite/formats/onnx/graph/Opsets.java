package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.formats.onnx.wire.OpsetProto;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The version of each known domain that a model or a function is written against. */
record Opsets(Map<String, Long> versions) {
    /** The version of the file format that brought opsets. Files before it mean opset 1. */
    private static final int FIRST_WITH_OPSETS = 3;

    static Opsets of(ModelProto model) {
        boolean early = model.hasIrVersion() && model.getIrVersion() < FIRST_WITH_OPSETS;
        return new Opsets(early ? Map.of(Domain.ONNX.id(), 1L) : Map.of()).with(model.getOpsetImportList());
    }

    Opsets with(List<OpsetProto> imports) {
        Map<String, Long> merged = new HashMap<>(versions);
        imports.forEach(opset -> merged.put(Domain.canonical(opset.getDomain()), opset.getVersion()));
        merged.keySet().retainAll(Arrays.stream(Domain.values()).map(Domain::id).toList());
        return new Opsets(merged);
    }

    int of(Domain domain) {
        Long version = versions.get(domain.id());
        if (version != null) {
            return Math.clamp(version, 0, Integer.MAX_VALUE);
        }
        if (domain == Domain.ONNX) {
            // The imports follow the graph, so a download that stopped just there looks like this.
            throw new InvalidModelException("the model names no opset of " + domain.id() + "; it may be truncated");
        }
        // Optimisers add vendor operators without importing their domain.
        return domain.newest();
    }
}
